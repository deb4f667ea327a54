#pragma once

#include <string>
#include <vector>

#include "lyco/tracking/tracked_frame.h"

// What a pose provider hands to the tracker: where one camera was, frame by frame.

namespace lyco {

/// Where nothing says how far the row is.
inline constexpr double kUsualDistanceMm = 500;
inline constexpr double kDegree = CV_PI / 180;

/// The standard errors of a camera's move since its last frame.
struct MoveError {
  double turn_rad = 0;
  cv::Vec3d shift_mm;  ///< In the row's axes.
};

struct Viewpoint {
  const TrackedFrame* frame = nullptr;
  /// Row from camera. It is right in the long run, and says where the fruit hang.
  cv::Affine3d pose;
  /// Where the camera is by its moves alone. That is right over a few frames, and may drift.
  cv::Vec3d odometry_mm;
  MoveError error;
  /// The near row's foliage as a plane: its normal, in the row's axes, over its distance.
  cv::Vec3d row_plane;
};

/// One camera's unbroken way along one face of a row.
struct Path {
  std::string row;
  std::string side;
  int facing = 1;  ///< The sign of y from the camera to the row.
  Camera camera;   ///< Discs were fitted with its intrinsics, if it has any.
  Intrinsics lens;
  /// How far the image of a still thing may move from frame to frame, beyond what the poses say.
  double image_drift_rad = 0;
  std::vector<Viewpoint> viewpoints;
};

/// A sighting in space.
struct Ray {
  const Sighting* sighting = nullptr;
  cv::Vec3d direction;  ///< To the fruit's centre, of length 1.
  double size = 0;      ///< The fruit's radius over its distance.
  std::optional<double> distance_mm;
};

/// One for each of the frame's sightings that has a disc, in the axes that `rotation` leads to.
std::vector<Ray> rays_of(const TrackedFrame& frame, const Path& path, const cv::Matx33d& rotation);

/// Up to `count` of them that say most of where the camera was: whole fruit, near by.
std::vector<Ray> clearest(std::vector<Ray> rays, std::size_t count);

}  // namespace lyco
