#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/survey/view.h"

namespace lyco {

/// Corners of an image, and how it looks around each.
struct Corners {
  std::vector<cv::Point2f> pixels;
  cv::Mat descriptors;
};

/// Any number of threads may call it at once.
Corners find_corners(const cv::Mat& image);

/// Tells from a video's frames where its camera went, as if the near foliage were kUsualDistanceMm
/// away.
class ImageMotion {
 public:
  /// Sets the position and the rise of the next frame.
  void place(SurveyFrame& frame, Corners corners);

 private:
  std::optional<cv::Vec2d> move_of_corners(const Corners& corners, const SurveyFrame& frame) const;

  Corners corners_;  ///< These three are the last frame's.
  std::vector<View> constellation_;
  cv::Vec2d move_;
  cv::Vec2d place_;
};

}  // namespace lyco
