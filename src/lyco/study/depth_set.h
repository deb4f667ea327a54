#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/io/labels/labels.h"

namespace lyco {

/// The paper's cameras and cut-offs. Its Table 3 could not be had, so they are second-hand.
Rig paper_rig();

/// The depth image and the camera of each labelled image.
class DepthSet {
 public:
  /// Refuses an image that has no depth image or no camera: every method is scored on all images.
  /// Gives the images their cameras' names. `camera` took those whose names do not say.
  DepthSet(Labels& labels, const fs::path& folder, Rig rig, const std::string& camera);

  const Rig& rig() const { return rig_; }
  const Camera& camera(const LabelledImage& image) const { return rig_.at(image.camera); }
  /// `index` is that of `image` in the labels.
  cv::Mat read(std::size_t index, const LabelledImage& image) const;

 private:
  Rig rig_;
  std::vector<std::string> paths_;
};

}  // namespace lyco
