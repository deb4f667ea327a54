#include "lyco/tracking/path.h"

#include <algorithm>

namespace lyco {
namespace {

cv::Vec3d direction_of(const Intrinsics& lens, cv::Point2d pixel) {
  return cv::normalize(cv::Vec3d(lens.ray(pixel)));
}

/// For a disc that was fitted in pixels, which an unknown lens has stretched.
double angular_radius(const Sighting& sighting, const Intrinsics& lens) {
  const cv::Point2d centre = sighting.centre;
  const auto span = [&](cv::Point2d half) {
    return cv::norm(direction_of(lens, centre + half) - direction_of(lens, centre - half));
  };
  return std::sqrt(span({sighting.radius_px, 0}) * span({0, sighting.radius_px})) / 2;
}

}  // namespace

std::vector<Ray> rays_of(const TrackedFrame& frame, const Path& path, const cv::Matx33d& rotation) {
  const bool fitted_with_lens = lens_of(path.camera).has_value();
  std::vector<Ray> rays;
  for (const Sighting& sighting : frame.sightings) {
    const cv::Vec3d direction = direction_of(path.lens, sighting.centre);
    const double size = fitted_with_lens ? sighting.radius_px / path.lens.fx * direction[2]
                                         : angular_radius(sighting, path.lens);
    if (!(size > 0)) continue;
    Ray& ray = rays.emplace_back(&sighting, rotation * direction, size);
    if (sighting.depth_mm) ray.distance_mm = *sighting.depth_mm / direction[2];
  }
  return rays;
}

std::vector<Ray> clearest(std::vector<Ray> rays, std::size_t count) {
  std::ranges::stable_sort(rays, std::greater(), [](const Ray& ray) {
    return ray.size / (ray.sighting->relative_error + 0.1);
  });
  rays.resize(std::min(rays.size(), count));
  return rays;
}

}  // namespace lyco
