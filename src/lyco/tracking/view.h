#pragma once

#include <optional>
#include <vector>

#include "lyco/tracking/survey_frame.h"

// However a camera is turned, what it sees is restated as if it stood level and square to the row,
// on one upright plane along the rail. Pairs of numbers are then (along the row, up), and a
// `distance` runs out from that plane. Everything that a view measures is linear in a fruit's
// slope and nearness, the inverse of its distance, whether there is depth or not.

namespace lyco {

/// The upright plane along the rail, and the side of it on which the fruit hang.
struct Plane {
  double y_mm = 0;
  int facing = 1;

  double distance_of(double y) const { return (y - y_mm) * facing; }
  double y_at(double distance) const { return y_mm + distance * facing; }
};

/// A sighting as a ray from the plane.
struct View {
  Sighting sighting;
  int viewpoint = 0;
  cv::Vec2d origin;  ///< Where the ray meets the plane.
  cv::Vec2f slope;   ///< Along the row and up, for each millimetre of distance.
  float size = 0;    ///< The fruit's radius over its distance.
  /// By how many radians the camera may have turned unnoticed, for each millimetre of its way.
  float unsteadiness = 0;
  float nearness = 0;  ///< Measured if the sighting has depth, and else a guess.

  bool has_depth() const { return sighting.depth_mm.has_value(); }
  cv::Vec2d place() const { return origin + cv::Vec2d(slope / nearness); }
  /// What it counts for among the views of its fruit.
  double weight() const { return 1 / (sighting.relative_error * sighting.relative_error); }
};

/// One frame's camera, where it stood.
struct Viewpoint {
  int frame = 0;
  int camera = 0;         ///< Numbered within the face.
  int frames_before = 0;  ///< By that camera, on this face.
  cv::Vec2d reported;
  cv::Vec2d correction;          ///< What the fruit showed had to be added to the reported place.
  cv::Affine3f row_from_camera;  ///< As reported.
  Intrinsics lens;
  cv::Size size;
  cv::Mat coarse_depth;

  /// Whether a ball at `centre`, in the row's axes, lies in the picture with nothing before it.
  bool shows(const cv::Vec3d& centre, double radius_mm) const;
  /// From where to where along the row the picture reaches at that y, from the reported position.
  std::pair<double, double> stretch_at(double y_mm) const;
};

/// The frame's sightings as rays, as reported. Those without depth are taken to be `distance_mm`
/// away. One that runs along the plane gives no ray.
std::vector<View> views_of(const SurveyFrame& frame, const Plane& plane, double distance_mm);

}  // namespace lyco
