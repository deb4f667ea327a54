#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/formats/json.h"

namespace lyco {

struct Series {
  std::string name;  ///< Without one it is not in the legend.
  std::vector<cv::Point2d> points;
  bool line = true;
  bool dots = false;
};

/// Both axes start at zero.
struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  std::optional<double> x_max;  ///< Default: a round number past the data.
  std::optional<double> y_max;
};

/// The chart laid out for the `charts.html` template.
void to_json(Json& json, const Chart& chart);

}  // namespace lyco
