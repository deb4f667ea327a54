#pragma once

#include <vector>

#include "lyco/tracking/path.h"
#include "lyco/tracking/pose/visual_odometry.h"

// Where the near row is. That does not come from the fruit, since a plot that has been picked has
// none.

namespace lyco {

/// For each keyframe of a shot, the plane of the near foliage around it, along which the camera
/// goes: its normal over its distance, in the shot's axes.
std::vector<cv::Vec3d> foliage_planes(const std::vector<KeyframePose>& keyframes);

/// How far from the camera's rail the near foliage is, by the depth images. Unknown without any.
std::optional<double> foliage_distance_mm(const std::vector<Path>& paths);

}  // namespace lyco
