#pragma once

#include <vector>

#include "lyco/tracking/corners.h"
#include "lyco/tracking/view.h"

namespace lyco {

/// Tells from a video's frames where its camera went, as if the near foliage were kUsualDistanceMm
/// away.
class ImageMotion {
 public:
  /// Sets the position and the rise of the next frame, and takes the camera's roll and approach out
  /// of its sightings' discs. False if the images did not tell, and the last move was repeated.
  bool place(SurveyFrame& frame, Corners corners);

 private:
  Corners corners_;  ///< These four are the last frame's.
  std::vector<View> constellation_;
  cv::Vec2d move_;
  std::complex<double> steadying_ = 1;
  cv::Vec2d place_;
};

}  // namespace lyco
