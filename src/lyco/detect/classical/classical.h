#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/detection.h"
#include "lyco/core/settings.h"

namespace lyco {

/// The paper's baseline, which has no network: colour spaces, a watershed, and circle fits. It has
/// one class.
class ClassicalDetector {
 public:
  explicit ClassicalDetector(DetectorOptions options);

  /// Both are as a Detector's.
  std::vector<Detection> detect(const cv::Mat& image) const;
  const DetectorOptions& options() const { return options_; }

 private:
  DetectorOptions options_;
};

}  // namespace lyco
