#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/tracking/sighting.h"

namespace lyco {

/// What the merger is given of a frame.
struct SurveyFrame {
  int number = 0;  ///< The caller's; results refer to the frame by it.
  Place placement;
  Camera camera;
  cv::Size size;
  std::vector<Sighting> sightings;  ///< Those that depth rejected too.
  /// From `coarse_depth`, or empty. It tells a fruit that was hidden from one that was not there.
  cv::Mat coarse_depth;

  double rise_mm = 0;  ///< How far a camera held in the hand has moved up.

  cv::Vec2d place() const { return {placement.position_mm, rise_mm}; }
  /// The camera's, or else those of a typical lens.
  Intrinsics lens() const;
};

/// From the camera's axes to the row's: x as positions run, y to the left of that, z up.
cv::Affine3d row_from_camera(const SurveyFrame& frame);
/// 1 if the camera looks towards the row's +y, and -1 if towards -y. Refuses one that looks along
/// the rail, at the roof or at the floor.
int facing(const Camera& camera, int heading);

inline constexpr double kCoarseDepthStepMm = 10;

/// About a thousand samples of a metric depth image, as bytes of kCoarseDepthStepMm each. Empty for
/// any other.
cv::Mat coarse_depth(const cv::Mat& depth, const Camera& camera);

}  // namespace lyco
