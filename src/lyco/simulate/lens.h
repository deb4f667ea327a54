#pragma once

#include "lyco/core/camera.h"

namespace lyco::sim {

inline constexpr double kDegree = CV_PI / 180;

/// A true lens with its image. Pixel centres are at halves.
class Lens {
 public:
  /// `camera` has a size and intrinsics. A fisheye is equidistant: a ray at an angle to the axis
  /// lands `fx` times that angle from the centre. A lens that cannot fill its image is an Error.
  explicit Lens(const Camera& camera, bool fisheye = false);

  const Intrinsics& intrinsics() const { return intrinsics_; }
  cv::Size size() const { return size_; }
  /// Nothing shows whose x / z or y / z is larger.
  cv::Point2d reach() const { return reach_; }

  /// `point` lies ahead of the camera. One that is out of view lands outside the image.
  cv::Point2d project(cv::Point3d point) const;
  /// Of any length.
  cv::Point3d ray(cv::Point2d pixel) const;

 private:
  Intrinsics intrinsics_;
  cv::Size size_;
  bool fisheye_;
  bool plain_;
  cv::Point2d reach_;
  double corner_slope_ = 0;  ///< The tangent of the widest angle in view.
};

}  // namespace lyco::sim
