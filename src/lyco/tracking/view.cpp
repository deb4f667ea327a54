#include "lyco/tracking/view.h"

#include <algorithm>

namespace lyco {
namespace {

/// No ray is followed that runs more steeply along the plane.
constexpr double kMostSlope = 10;
constexpr double kLeastDistanceMm = 20;

}  // namespace

bool Viewpoint::shows(const cv::Vec3d& centre, double radius_mm) const {
  const cv::Vec3d moved = centre - cv::Vec3d(correction[0], 0, correction[1]);
  const cv::Vec3d point = cv::Matx33d(row_from_camera.rotation()).t() *
                          (moved - cv::Vec3d(row_from_camera.translation()));
  if (point[2] < kLeastDistanceMm) return false;
  const cv::Point2d pixel = lens.project(point);
  if (!Box::of({{}, size}).contains(pixel)) return false;
  if (coarse_depth.empty()) return true;
  const int sample =
      coarse_depth.at<std::uint8_t>(static_cast<int>(pixel.y / size.height * coarse_depth.rows),
                                    static_cast<int>(pixel.x / size.width * coarse_depth.cols));
  return (sample + 1) * kCoarseDepthStepMm > point[2] - 1.5 * radius_mm;
}

std::pair<double, double> Viewpoint::stretch_at(double y_mm) const {
  const cv::Vec3d origin = row_from_camera.translation();
  const double width = size.width;
  const double height = size.height;
  std::vector<double> ends;
  for (const cv::Point2d edge : {cv::Point2d(0, height / 2), cv::Point2d(width, height / 2),
                                 cv::Point2d(width / 2, 0), cv::Point2d(width / 2, height)}) {
    const cv::Vec3d ray =
        cv::Matx33d(row_from_camera.rotation()) * cv::Vec3d(lens.back_project(edge, 1));
    const double across = std::max(ray[1] * std::copysign(1, y_mm - origin[1]), 1 / kMostSlope);
    ends.push_back(origin[0] + ray[0] / across * std::abs(y_mm - origin[1]));
  }
  const auto [start, end] = std::ranges::minmax(ends);
  return {start, end};
}

std::vector<View> views_of(const SurveyFrame& frame, const Plane& plane, double distance_mm) {
  const cv::Affine3d pose = row_from_camera(frame);
  const cv::Vec3d camera = pose.translation();
  const double camera_distance = plane.distance_of(camera[1]);
  const Intrinsics lens = frame.lens();
  std::vector<View> views;
  for (const Sighting& sighting : frame.sightings) {
    const cv::Vec3d ray = pose.rotation() * cv::Vec3d(lens.back_project(sighting.centre, 1));
    const double outward = ray[1] * plane.facing;
    if (outward * kMostSlope < cv::norm(ray) || sighting.radius_px <= 0) continue;
    const cv::Vec2d slope(ray[0] / outward, ray[2] / outward);
    const double depth = sighting.depth_mm ? *sighting.depth_mm : distance_mm / outward;
    const double distance = std::max(camera_distance + depth * outward, kLeastDistanceMm);
    views.push_back({.sighting = sighting,
                     .origin = cv::Vec2d(camera[0], camera[2]) - slope * camera_distance,
                     .slope = slope,
                     .size = static_cast<float>(sighting.radius_px / lens.fx * depth / distance),
                     .nearness = static_cast<float>(1 / distance)});
  }
  return views;
}

}  // namespace lyco
