#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/io/json.h"

namespace lyco {

enum class Mark : std::uint8_t { kPlus, kRing, kCross };

struct Series {
  std::string name;  ///< Without one it is not in the legend.
  std::vector<cv::Point2d> points;
  bool line = true;
  bool dots = false;
  std::vector<Mark> marks;  ///< None, or one for each point; the line is then dashed.
  std::string colour;       ///< As CSS. Default: the next of those that mean nothing.
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  std::optional<double> x_max;  ///< Default: a round number past the data.
  std::optional<double> y_max;
  cv::Point2d origin;  ///< The axes start at round numbers no greater than this.
};

/// The chart laid out for the `charts.html` template.
void to_json(Json& json, const Chart& chart);

}  // namespace lyco
