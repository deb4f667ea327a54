#pragma once

#include <opencv2/core/affine.hpp>
#include <optional>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/core/frame.h"
#include "lyco/core/marker.h"
#include "lyco/tracking/sighting.h"

namespace lyco {

/// What the tracker is given of a frame.
struct TrackedFrame {
  int index = 0;  ///< The caller's; results refer to the frame by it.
  Place place;
  int camera = 0;  ///< Into the run's cameras.
  cv::Size size;
  std::vector<Sighting> sightings;  ///< Those that depth rejected too.
  /// From `coarse_depth`, or empty. It tells a fruit that was hidden from one that was not there.
  cv::Mat coarse_depth;
  std::optional<double> time_s;
  std::vector<Corner> corners;
  std::vector<MarkerSighting> markers;
};

/// From the camera's axes to the row's: x as positions run, y to the left of that, z up.
cv::Affine3d row_from_camera(const Camera& camera, const Place& place);

/// Not if a camera that is turned so looks along the rail, at the roof or at the floor.
bool faces_a_row(const cv::Matx33d& row_from_camera);

/// 1 if the camera looks towards the row's +y, and -1 if towards -y. Refuses one that faces no
/// row.
int facing(const Camera& camera, int heading);

/// Its long side spans 70 degrees, as with a D435 and most phones.
Intrinsics typical_lens(cv::Size size);

inline constexpr double kCoarseDepthStepMm = 10;

/// About a thousand samples of a metric depth image, as bytes of kCoarseDepthStepMm each. Empty for
/// any other.
cv::Mat coarse_depth(const cv::Mat& depth, const Camera& camera);

}  // namespace lyco
