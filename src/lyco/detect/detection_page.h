#pragma once

#include <string>

#include "lyco/detect/summary.h"
#include "lyco/report/page.h"

namespace lyco {

/// The image with each fruit outlined in the colour of its ripeness, or as rejected. A fruit is
/// labelled with its diameter where that is known, and else with its score.
cv::Mat draw_fruit(const cv::Mat& image, const FrameResult& result);

/// What was drawn of one image.
struct Drawn {
  bool has_overlay = false;
  std::string preview;  ///< The overlay, embedded, if the report is to show it.
};

/// Gathers the report of a `detect` run as the results come.
class DetectionPage {
 public:
  void add(const FrameResult& result, const Drawn& drawn);
  std::string render(const Totals& totals, const std::string& subtitle,
                     const std::vector<std::string>& warnings) const;

 private:
  std::string rows_;  ///< A JSON list, kept as text since it has a line for every image.
  std::vector<Json> failures_;
  std::vector<Page::Picture> pictures_;
};

}  // namespace lyco
