#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "lyco/pipeline/totals.h"
#include "lyco/report/page.h"

namespace lyco {

/// The image with each fruit outlined in the colour of its ripeness, or as rejected. A fruit is
/// labelled with its diameter where that is known, and else with its score.
cv::Mat draw_detections(const cv::Mat& image, const std::vector<Detection>& detections);

/// Where an image's overlay lies, below the output folder.
std::string overlay_name(const std::string& image);

/// Gathers the report of a `detect` run as the results come.
class DetectionPage {
 public:
  explicit DetectionPage(std::vector<FruitClass> classes) : classes_(std::move(classes)) {}

  void add(const FrameResult& result, bool has_overlay);
  /// Puts `overlay`, a JPEG file, into the gallery. Any thread may call it, in any order.
  void show(const FrameResult& result, std::string_view overlay);

  const std::vector<ImageCounts>& images() const { return images_; }
  /// `remark` ends the subtitle.
  std::string render(const Totals& totals, const DetectorInfo& info,
                     const std::string& remark = "") const;

 private:
  std::vector<FruitClass> classes_;
  std::vector<ImageCounts> images_;
  std::vector<bool> has_overlay_;
  std::mutex mutex_;
  std::map<std::pair<std::size_t, std::optional<int>>, Page::Picture>
      pictures_;  ///< By file and frame.
};

}  // namespace lyco
