#include "lyco/measure/circle_fit.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lyco/measure/median.h"

namespace lyco {
namespace {

/// How far a fruit's edge typically strays from its circle, as a share of the radius.
constexpr double kUnroundness = 0.04;
/// It strays in waves, so that a whole outline is worth only so many independent points.
constexpr double kIndependentPoints = 6;
/// How far a mask's edge typically strays from the fruit's.
constexpr double kEdgeNoisePx = 0.4;
/// The fruit's own edge faces away from its centre, to within this cosine.
constexpr double kMinFacing = 0.9;
/// A larger circle, against the smallest that holds the mask, follows a leaf's edge.
constexpr double kMaxGrowth = 2;
/// Where an arc is too short to tell, the radius is that of the smallest circle, give or take this
/// share.
constexpr double kPriorSpread = 0.4;
constexpr int kRefinements = 6;

struct Circle {
  cv::Point2d centre;
  double radius = 0;
};

/// An outline point as seen from a circle's centre.
struct Spoke {
  cv::Point2d direction;
  double excess = 0;  ///< Beyond the circle.
  bool may_be_rim = false;

  Spoke(const OutlinePoint& point, const Circle& circle) {
    const cv::Point2d offset = point.at - circle.centre;
    const double length = std::sqrt(offset.dot(offset)) + 1e-9;
    direction = offset * (1 / length);
    excess = length - circle.radius;
    may_be_rim = point.free && direction.dot(point.normal) > kMinFacing;
  }
};

double stray_px(double radius) { return std::hypot(kUnroundness * radius, kEdgeNoisePx); }

double enclosing_radius(const Outline& outline) {
  std::vector<cv::Point2f> points(outline.points.size());
  std::ranges::transform(outline.points, points.begin(), &OutlinePoint::at);
  cv::Point2f centre;
  float radius = 0;
  cv::minEnclosingCircle(points, centre, radius);
  return radius;
}

/// For points on a line, the radius is not finite.
Circle circle_through(cv::Point2d a, cv::Point2d b, cv::Point2d c) {
  b -= a;
  c -= a;
  const cv::Point2d offset =
      cv::Point2d(c.y * b.dot(b) - b.y * c.dot(c), b.x * c.dot(c) - c.x * b.dot(b)) /
      (2 * b.cross(c));
  return {a + offset, cv::norm(offset)};
}

/// About the number of points on the circle, less twice that of those outside it.
double support(const Outline& outline, const Circle& circle, double tolerance) {
  double sum = 0;
  for (const OutlinePoint& point : outline.points) {
    const Spoke spoke(point, circle);
    const double miss = spoke.excess / tolerance;
    if (spoke.may_be_rim) sum += std::max(1 - miss * miss, 0.0);
    sum -= std::clamp(miss - 1, 0.0, 2.0);
  }
  return sum;
}

/// The best of the circles through three free points, which lie near together or far apart.
std::optional<Circle> best_guess(const Outline& outline, double least_radius) {
  std::vector<cv::Point2d> free;
  for (const OutlinePoint& point : outline.points) {
    if (point.free) free.push_back(point.at);
  }
  const std::size_t count = free.size();
  std::optional<Circle> best;
  double best_support = 2;
  for (const std::size_t gap : {count / 3, count / 5, count / 8}) {
    for (std::size_t i = 0; gap > 0 && i < count; i += count / 16 + 1) {
      const Circle circle =
          circle_through(free[i], free[(i + gap) % count], free[(i + 2 * gap) % count]);
      if (!std::isfinite(circle.radius) || circle.radius > kMaxGrowth * least_radius) continue;
      const double found = support(outline, circle, 2 * stray_px(least_radius));
      if (found <= best_support) continue;
      best = circle;
      best_support = found;
    }
  }
  return best;
}

/// How far this outline's rim strays from the circle: little for a ball, more for a ribbed fruit.
double observed_stray(const std::vector<Spoke>& spokes, double typical) {
  std::vector<double> misses;
  for (const Spoke& spoke : spokes) {
    const double miss = std::abs(spoke.excess);
    if (spoke.may_be_rim && miss < 3 * typical) misses.push_back(miss);
  }
  constexpr double kDeviationsPerMedian = 1.48;
  return std::max(kDeviationsPerMedian * median(std::move(misses)).value_or(typical), kEdgeNoisePx);
}

/// One step of least squares with Tukey's weights.
Disc refine(const Outline& outline, const Circle& circle, double least_radius) {
  std::vector<Spoke> spokes;
  spokes.reserve(outline.points.size());
  for (const OutlinePoint& point : outline.points) spokes.emplace_back(point, circle);
  const double typical = stray_px(circle.radius);
  const double stray = observed_stray(spokes, typical);
  const double share_each = outline.spacing_px / (2 * std::numbers::pi * circle.radius);

  cv::Matx33d information;
  cv::Vec3d pull;
  double free_share = 0;
  for (const Spoke& spoke : spokes) {
    const double miss = spoke.excess / (4.7 * stray);
    if (!spoke.may_be_rim || std::abs(miss) >= 1) continue;
    const double weight = std::pow(1 - miss * miss, 2) * share_each * kIndependentPoints;
    const cv::Vec3d slope(spoke.direction.x, spoke.direction.y, 1);
    information += weight * slope * slope.t();
    pull += weight * spoke.excess * slope;
    free_share += share_each;
  }
  const auto prior_weight = [&](double noise) {
    return std::pow(noise / (kPriorSpread * least_radius), 2);
  };
  const auto inverse = [&](double noise) {
    return (information + cv::Matx33d::diag({1e-6, 1e-6, prior_weight(noise)})).inv();
  };
  pull[2] += prior_weight(stray) * (least_radius - circle.radius);
  const cv::Vec3d step = inverse(stray) * pull;
  // A short arc may be smooth and still not have the whole fruit's curvature.
  const double noise = std::max(stray, typical);
  return {.centre = circle.centre + cv::Point2d(step[0], step[1]),
          .radius_px = circle.radius + step[2],
          .free_share = std::min(free_share, 1.0),
          .relative_error = noise * std::sqrt(inverse(noise)(2, 2)) / least_radius};
}

}  // namespace

std::optional<Disc> fit_circle(const Outline& outline) {
  if (outline.points.empty()) return std::nullopt;
  const double least_radius = enclosing_radius(outline);
  const std::optional<Circle> guess = best_guess(outline, least_radius);
  if (!guess) return std::nullopt;
  Disc disc{guess->centre, guess->radius};
  for (int i = 0; i < kRefinements; ++i) {
    disc = refine(outline, {disc.centre, disc.radius_px}, least_radius);
    const double growth = disc.radius_px / least_radius;
    if (disc.free_share == 0 || growth < 1 / kMaxGrowth || growth > kMaxGrowth) return std::nullopt;
  }
  return disc;
}

}  // namespace lyco
