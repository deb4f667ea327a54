#include "lyco/simulate/lens.h"

#include <algorithm>

#include "lyco/core/error.h"

namespace lyco::sim {

Lens::Lens(const Camera& camera, bool fisheye)
    : intrinsics_(lens_of(camera).value_or(Intrinsics())),
      size_(image_size_of(camera)),
      fisheye_(fisheye),
      plain_(!fisheye && camera.distortion == std::array<double, 5>{}) {
  constexpr double kWidestAngle = 80 * kDegree;
  for (const double x : {-1.0, camera.cx, size_.width + 1.0}) {
    for (const double y : {-1.0, camera.cy, size_.height + 1.0}) {
      const cv::Point3d way = ray({x, y});
      const double off_axis = std::hypot(way.x, way.y);
      const bool fills = std::atan2(off_axis, way.z) < kWidestAngle &&
                         (fisheye || cv::norm(intrinsics_.project(way) - cv::Point2d(x, y)) < 2);
      if (!fills) {
        throw UsageError(
            "the lens does not reach the image's corners; give it less distortion "
            "or a narrower field of view");
      }
      reach_ = {std::max(reach_.x, std::abs(way.x) / way.z),
                std::max(reach_.y, std::abs(way.y) / way.z)};
      corner_slope_ = std::max(corner_slope_, off_axis / way.z);
    }
  }
}

cv::Point2d Lens::project(cv::Point3d point) const {
  if (plain_) return intrinsics_.project(point);
  const cv::Point2d centre(intrinsics_.cx + 0.5, intrinsics_.cy + 0.5);
  const double off_axis = std::max(std::sqrt(point.x * point.x + point.y * point.y), 1e-9);
  if (fisheye_) {
    const double scale = std::atan(off_axis / point.z) / off_axis;
    return centre + cv::Point2d(intrinsics_.fx * point.x, intrinsics_.fy * point.y) * scale;
  }
  // Beyond the corners the polynomial would fold back into the image, so it goes on straight.
  const double beyond = std::max(off_axis / (point.z * corner_slope_), 1.0);
  return centre + (intrinsics_.project({point.x, point.y, point.z * beyond}) - centre) * beyond;
}

cv::Point3d Lens::ray(cv::Point2d pixel) const {
  const cv::Point3d way = intrinsics_.ray(pixel);
  if (!fisheye_) return way;
  const double angle = std::max(std::sqrt(way.x * way.x + way.y * way.y), 1e-9);
  const double scale = std::sin(angle) / angle;
  return {way.x * scale, way.y * scale, std::cos(angle)};
}

}  // namespace lyco::sim
