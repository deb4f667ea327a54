#include "lyco/measure/circle_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "lyco/core/statistics.h"
#include "lyco/measure/circle.h"

namespace lyco {
namespace {

/// How far a fruit's edge typically strays from its circle, as a share of the radius.
constexpr double kUnroundness = 0.04;
/// It strays in waves: with two crests around an oval fruit, and with more around a lumpy one.
/// These are the standard deviations of their heights, as shares of the radius.
constexpr std::array kWaveSpreads{0.05, 0.015, 0.007};
/// What is left strays by this share of the radius, and is worth so many independent points.
constexpr double kRoughness = 0.008;
constexpr double kIndependentPoints = 40;
/// The error that remains in full view, since one side of a fruit does not tell the other.
constexpr double kUnseenError = 0.02;
/// How far a mask's edge typically strays from the fruit's.
constexpr double kEdgeNoisePx = 0.4;
/// The fruit's own edge faces away from its centre, to within this cosine.
constexpr double kMinFacing = 0.9;
/// A larger circle, against half the mask's length, follows a leaf's edge.
constexpr double kMaxGrowth = 2;
/// Where an arc is too short to tell, the radius is half the mask's length, give or take this
/// share.
constexpr double kPriorSpread = 0.25;
constexpr double kTukeyDeviations = 4.7;
constexpr int kRefinements = 5;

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

double half_length(const Outline& outline) {
  double square = 0;
  for (auto a = outline.points.begin(); a != outline.points.end(); ++a) {
    for (auto b = a + 1; b != outline.points.end(); ++b) {
      square = std::max(square, (a->at - b->at).dot(a->at - b->at));
    }
  }
  return std::sqrt(square) / 2;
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
  const double tolerance = 2 * stray_px(least_radius);
  for (const std::size_t gap : {count / 3, count / 5, count / 8}) {
    for (std::size_t i = 0; gap > 0 && i < count; i += count / 12 + 1) {
      const Circle circle =
          circle_through(free[i], free[(i + gap) % count], free[(i + 2 * gap) % count]);
      if (!std::isfinite(circle.radius) || circle.radius > kMaxGrowth * least_radius) continue;
      const double found = support(outline, circle, tolerance);
      if (found <= best_support) continue;
      best = circle;
      best_support = found;
    }
    if (best_support > 0.7 * static_cast<double>(count)) break;  // Most of it is one arc.
  }
  return best;
}

constexpr int kTerms = 3 + 2 * 3;
/// The centre's x and y, the mean radius, and the cosine and sine part of each wave.
using Shape = cv::Vec<double, kTerms>;
using Information = cv::Matx<double, kTerms, kTerms>;

/// A point that may be on the rim, against a shape.
struct Miss {
  double excess = 0;  ///< Beyond the shape.
  Shape slope;        ///< How far each term moves the shape's edge there.
};

std::vector<Miss> misses_of(const Outline& outline, const Shape& shape) {
  std::vector<Miss> misses;
  misses.reserve(outline.points.size());
  for (const OutlinePoint& point : outline.points) {
    const Spoke spoke(point, {{shape[0], shape[1]}, shape[2]});
    if (!spoke.may_be_rim) continue;
    Miss& miss = misses.emplace_back(spoke.excess, Shape(spoke.direction.x, spoke.direction.y, 1));
    const cv::Complexd turn(spoke.direction.x, spoke.direction.y);
    cv::Complexd wave = turn;
    for (int i = 3; i < kTerms; i += 2) {
      wave = wave * turn;
      miss.slope[i] = wave.re;
      miss.slope[i + 1] = wave.im;
      miss.excess -= shape[i] * wave.re + shape[i + 1] * wave.im;
    }
  }
  return misses;
}

/// How far this outline's rim strays from the shape: little for a ball, more for a ragged mask.
double observed_stray(const std::vector<Miss>& misses, double radius) {
  const double reach = 3 * stray_px(radius);
  std::vector<double> near;
  near.reserve(misses.size());
  for (const Miss& miss : misses) {
    if (std::abs(miss.excess) < reach) near.push_back(std::abs(miss.excess));
  }
  constexpr double kDeviationsPerMedian = 1.48;
  return std::max(kDeviationsPerMedian * median(std::move(near)).value_or(0),
                  std::hypot(kRoughness * radius, kEdgeNoisePx));
}

struct Fit {
  Shape shape;
  Information information;
  double free_share = 0;
};

/// One step of least squares with Tukey's weights, drawn towards a round fruit of `least_radius`.
Fit refine(const Outline& outline, const Shape& shape, double least_radius) {
  const double radius = shape[2];
  const std::vector<Miss> misses = misses_of(outline, shape);
  const double stray = observed_stray(misses, radius);
  const double share_each = outline.spacing_px / (2 * std::numbers::pi * radius);

  Fit fit;
  Shape pull;
  for (const auto& [excess, slope] : misses) {
    const double nearness = 1 - std::pow(excess / (kTukeyDeviations * stray), 2);
    if (nearness <= 0) continue;
    const Shape weighted =
        slope * (std::pow(nearness / stray, 2) * share_each * kIndependentPoints);
    for (int i = 0; i < kTerms; ++i) {
      for (int j = 0; j < kTerms; ++j) fit.information(i, j) += weighted[i] * slope[j];
    }
    pull += weighted * excess;
    fit.free_share += share_each;
  }
  const auto expect = [&](int term, double value, double spread) {
    const double weight = std::pow(spread * least_radius, -2);
    fit.information(term, term) += weight;
    pull[term] += weight * (value - shape[term]);
  };
  for (const int axis : {0, 1}) expect(axis, shape[axis], kMaxGrowth);
  expect(2, least_radius, kPriorSpread);
  for (int i = 3; i < kTerms; ++i) expect(i, 0, kWaveSpreads.at((i - 3) / 2));
  fit.shape = shape + fit.information.solve(pull, cv::DECOMP_CHOLESKY);
  return fit;
}

}  // namespace

std::optional<Disc> fit_circle(const Outline& outline, cv::Point2d up) {
  if (outline.points.empty()) return std::nullopt;
  const double least_radius = half_length(outline);
  const std::optional<Circle> guess = best_guess(outline, least_radius);
  if (!guess) return std::nullopt;
  Fit fit{Shape(guess->centre.x, guess->centre.y, guess->radius)};
  for (int i = 0; i < kRefinements; ++i) {
    fit = refine(outline, fit.shape, least_radius);
    const double growth = fit.shape[2] / least_radius;
    if (fit.free_share == 0 || growth < 1 / kMaxGrowth || growth > kMaxGrowth) return std::nullopt;
  }
  const Shape& shape = fit.shape;
  // A fruit hangs about upright, so its unseen thickness is its width, and not its height.
  const double taller = shape[3] * (up.x * up.x - up.y * up.y) + shape[4] * 2 * up.x * up.y;
  const double variance = fit.information.solve(Shape(0, 0, 1), cv::DECOMP_CHOLESKY)[2];
  return Disc{.centre = {shape[0], shape[1]},
              .radius_px = shape[2] - taller / 3,
              .free_share = std::min(fit.free_share, 1.0),
              .relative_error = std::hypot(std::sqrt(variance) / least_radius, kUnseenError)};
}

}  // namespace lyco
