#pragma once

#include <string>

#include "lyco/detect/summary.h"
#include "lyco/report/page.h"

namespace lyco {

/// The image with each fruit outlined in the colour of its ripeness.
cv::Mat draw_fruit(const cv::Mat& image, const std::vector<Fruit>& fruit);

/// Gathers the report of a `detect` run as the results come.
class DetectionPage {
 public:
  void add(const ImageResult& result);
  std::string render(const Totals& totals, const std::string& subtitle) const;

 private:
  std::string rows_;  ///< A JSON list, kept as text since it has a line for every image.
  std::vector<Json> failures_;
  std::vector<Page::Picture> pictures_;
};

}  // namespace lyco
