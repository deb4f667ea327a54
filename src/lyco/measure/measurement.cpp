#include "lyco/measure/measurement.h"

#include <algorithm>
#include <cmath>

#include "lyco/core/statistics.h"
#include "lyco/measure/circle_fit.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/measure/occlusion.h"

namespace lyco {
namespace {

/// The rays that touch a sphere.
struct Cone {
  cv::Point3d axis;  ///< Of length 1.
  double sine = 0;   ///< Of the half angle: the sphere's radius over its distance.
};

cv::Point3d ray_through(cv::Point2d pixel, const Intrinsics& lens) {
  const cv::Point3d ray = lens.back_project(pixel, 1);
  return ray / cv::norm(ray);
}

// Off the axis a sphere shows as an ellipse. In the stereographic projection of the rays it is a
// circle wherever it lies, so circles are fitted there, scaled to pixels at the image's centre.

cv::Point2d stereographic(cv::Point2d pixel, const Intrinsics& lens) {
  const cv::Point3d ray = ray_through(pixel, lens);
  return cv::Point2d(ray.x, ray.y) * (2 * lens.fx / (1 + ray.z));
}

Outline stereographic(Outline outline, const Intrinsics& lens) {
  double stretch = 0;
  for (OutlinePoint& point : outline.points) {
    const cv::Point2d ahead = point.at + cv::Point2d(point.normal.y, -point.normal.x);
    point.at = stereographic(point.at, lens);
    const cv::Point2d along = stereographic(ahead, lens) - point.at;
    point.normal = cv::Point2d(-along.y, along.x) / cv::norm(along);
    stretch += cv::norm(along) / static_cast<double>(outline.points.size());
  }
  outline.spacing_px *= stretch;
  return outline;
}

Cone cone_of_stereographic(const Disc& disc, const Intrinsics& lens) {
  const double off_axis = cv::norm(disc.centre);
  const double inner = std::atan((off_axis - disc.radius_px) / (2 * lens.fx));
  const double outer = std::atan((off_axis + disc.radius_px) / (2 * lens.fx));
  const cv::Point2d aside = disc.centre * (std::sin(inner + outer) / std::max(off_axis, 1e-12));
  return {{aside.x, aside.y, std::cos(inner + outer)}, std::sin(outer - inner)};
}

Disc fit_disc(const Outline& outline, const Mask& mask, cv::Point2d up,
              const std::optional<Intrinsics>& lens) {
  const Box box = Box::of(mask.bounds());
  const Disc without_arc{box.centre(), box.long_side() / 2};
  std::optional<Disc> disc = fit_circle(lens ? stereographic(outline, *lens) : outline, up);
  if (disc && lens) {
    const Cone cone = cone_of_stereographic(*disc, *lens);
    if (cone.axis.z <= cone.sine) return without_arc;  // It would reach behind the camera.
    disc->centre = lens->project(cone.axis);
    disc->radius_px = lens->fx * cone.sine / cone.axis.z;
  }
  return disc.value_or(without_arc);
}

/// The median depth that the mask's readings would have if the sphere's centre were at distance 1.
/// It depends on which part is seen: the middle of a fruit is nearer than its rim.
double median_depth_at_unit_distance(const Cone& cone, const Mask& mask, const cv::Mat& depth,
                                     const Intrinsics& lens) {
  constexpr double kSamples = 100;
  const int step = std::max(cvRound(std::sqrt(static_cast<double>(mask.area()) / kSamples)), 1);
  std::vector<double> depths;
  mask.for_each_stretch([&](int x, int top, int bottom) {
    if (x % step != 0) return;
    for (int y = (top + step - 1) / step * step; y < bottom; y += step) {
      const cv::Point2d pixel(x + 0.5, y + 0.5);
      if (reading_at(depth, pixel) == 0) continue;
      const cv::Point3d ray = ray_through(pixel, lens);
      const double cosine = ray.dot(cone.axis);
      const double half_chord =
          std::sqrt(std::max(cone.sine * cone.sine - 1 + cosine * cosine, 0.0));
      depths.push_back((cosine - half_chord) * ray.z);
    }
  });
  return median(std::move(depths)).value_or(cone.axis.z * (1 - cone.sine / std::sqrt(2)));
}

Sphere place_sphere(const Disc& disc, const Mask& mask, const cv::Mat& depth, double depth_mm,
                    const Intrinsics& lens) {
  const cv::Point3d axis = ray_through(disc.centre, lens);
  const Cone cone{axis, std::min(disc.radius_px * axis.z / lens.fx, 0.9)};
  const double distance_mm = depth_mm / median_depth_at_unit_distance(cone, mask, depth, lens);
  return {axis * distance_mm, 2 * cone.sine * distance_mm};
}

/// A sample of the depths that lie beyond the reach of bleeding, in ascending order. Empty where
/// there are too few to tell anything.
std::vector<double> inner_readings(const Mask& mask, const cv::Mat& depth) {
  constexpr double kSamples = 100;
  constexpr std::size_t kLeastReadings = 6;
  // A wider margin would leave nothing of the half-hidden fruit in a large image.
  const int reach = std::min(bleeding_px(depth.size()), 6);
  const int slanted = cvRound(reach / std::sqrt(2));
  const int step = std::max(cvRound(std::sqrt(static_cast<double>(mask.area()) / kSamples)), 1);
  const cv::Rect box = mask.bounds();
  const cv::Mat_<uchar> inside = mask.transposed_patch();
  std::vector<double> readings;
  for (int x = reach; x < box.width - reach; x += step) {
    for (int y = reach; y < box.height - reach; y += step) {
      const auto holds_both = [&](int right, int down) {
        return inside(x + right, y + down) != 0 && inside(x - right, y - down) != 0;
      };
      if (inside(x, y) == 0 || !holds_both(reach, 0) || !holds_both(0, reach) ||
          !holds_both(slanted, slanted) || !holds_both(slanted, -slanted))
        continue;
      const double reading = reading_at(depth, box.tl() + cv::Point(x, y));
      if (reading > 0) readings.push_back(reading);
    }
  }
  if (readings.size() < kLeastReadings) return {};
  std::ranges::sort(readings);
  return readings;
}

bool is_borne_out(double median, const Mask& mask, const cv::Mat& depth) {
  constexpr double kMostDifference = 0.08;
  const std::vector<double> inner = inner_readings(mask, depth);
  return !inner.empty() && std::abs(median / inner[inner.size() / 2] - 1) <= kMostDifference;
}

}  // namespace

void measure(std::vector<Detection>& detections, const cv::Mat& depth, const Camera& camera,
             Discs discs) {
  std::vector<std::optional<double>> medians;
  medians.reserve(detections.size());
  for (const Detection& one : detections) medians.push_back(median_depth(depth, one.mask));
  const std::optional<double> scale_mm = depth_scale_mm(depth, camera);
  const cv::Mat metric_depth = scale_mm ? depth : cv::Mat();
  const std::optional<Intrinsics> lens = lens_of(camera);
  // Without intrinsics, an ordinary lens is a good enough guess for telling what is in front.
  const Occlusion occlusion(detections, metric_depth, medians, focal_px_of(camera, depth.size()));
  const cv::Matx33d turn = trolley_from_camera(camera).rotation();
  const cv::Point2d up(turn(2, 0), turn(2, 1));

  for (std::size_t i = 0; i < detections.size(); ++i) {
    Detection& found = detections[i];
    const std::optional<double> median = medians[i];
    if ((median && scale_mm && lens) || discs == Discs::kAlways)
      found.disc = fit_disc(occlusion.outline(i), found.mask, up, lens);
    found.foreground = is_foreground(depth, found.mask, camera, median);
    found.depth_mm = median && scale_mm ? std::optional(*median * *scale_mm) : std::nullopt;
    found.sphere.reset();
    if (!median || !is_borne_out(*median, found.mask, depth)) {
      if (!found.rejected()) found.foreground.reset();
    } else if (lens && found.depth_mm) {
      const Sphere sphere = place_sphere(found.disc, found.mask, depth, *found.depth_mm, *lens);
      if (sphere.diameter_mm >= kSmallestFruitMm && sphere.diameter_mm <= kLargestFruitMm)
        found.sphere = sphere;
    }
  }
}

bool has_uneven_depth(const Detection& fruit, const cv::Mat& depth) {
  if (!fruit.sphere) return false;
  const std::vector<double> inner = inner_readings(fruit.mask, depth);
  if (inner.empty()) return false;
  const std::size_t tenth = inner.size() / 10;
  const double spread = (inner[inner.size() - 1 - tenth] - inner[tenth]) / inner[inner.size() / 2];
  return spread > fruit.sphere->diameter_mm / fruit.sphere->centre_mm.z;
}

}  // namespace lyco
