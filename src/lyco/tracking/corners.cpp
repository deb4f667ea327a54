#include "lyco/tracking/corners.h"

#include <opencv2/features2d.hpp>

#include "lyco/core/image.h"
#include "lyco/core/random.h"
#include "lyco/core/statistics.h"

namespace lyco {
namespace {

constexpr double kLongSidePx = 480;
constexpr double kTolerance = 2 / kLongSidePx;
constexpr int kMostCorners = 400;
constexpr std::size_t kLeastAgreeing = 15;

/// A corner's sideways move depends on its distance, but its upward move only on the camera: on its
/// rise, its roll, its approach, and the slant of its way. These are the four terms.
using Terms = cv::Vec4d;

struct CornerMove {
  cv::Point2d place;
  cv::Point2d move;

  Terms factors() const { return {1, place.x, place.y, move.x}; }
  bool fits(const Terms& terms) const {
    return std::abs(factors().dot(terms) - move.y) < kTolerance;
  }
};

std::vector<CornerMove> match(const Corners& before, const Corners& after) {
  if (before.places.empty() || after.places.empty()) return {};
  std::vector<std::vector<cv::DMatch>> matches;
  cv::BFMatcher(cv::NORM_HAMMING).knnMatch(before.descriptors, after.descriptors, matches, 2);
  std::vector<CornerMove> moves;
  for (const std::vector<cv::DMatch>& two : matches) {
    if (two.size() < 2 || two[0].distance >= 0.85 * two[1].distance) continue;
    const cv::Point2d place = after.places[two[0].trainIdx];
    moves.push_back({place, before.places[two[0].queryIdx] - place});
  }
  return moves;
}

/// Least squares, drawn a little towards a level camera.
Terms fit(const std::vector<CornerMove>& moves) {
  constexpr double kPull = 1e-3;
  cv::Matx44d information = cv::Matx44d::diag({0, kPull, kPull, kPull});
  Terms pull;
  for (const CornerMove& one : moves) {
    information += one.factors() * one.factors().t();
    pull += one.factors() * one.move.y;
  }
  return information.solve(pull, cv::DECOMP_CHOLESKY);
}

/// The most moves that one fit explains, by random sampling.
std::vector<CornerMove> consensus(const std::vector<CornerMove>& moves) {
  constexpr int kMostTries = 500;
  constexpr double kMostTurn = 0.15;
  Random random{moves.size()};
  std::vector<CornerMove> most;
  const auto fitting = [&](const Terms& terms) {
    std::vector<CornerMove> found;
    if (std::hypot(terms[1], terms[2]) > kMostTurn) return found;
    std::ranges::copy_if(moves, std::back_inserter(found),
                         [&](auto& one) { return one.fits(terms); });
    return found;
  };
  for (int tried = 0; tried < kMostTries; ++tried) {
    std::vector<CornerMove> found =
        fitting(fit({random.pick(moves), random.pick(moves), random.pick(moves)}));
    if (found.size() < kLeastAgreeing / 3) continue;
    found = fitting(fit(found));
    if (found.size() > most.size()) most = std::move(found);
    if (tried >= 10 && 3 * most.size() > 2 * moves.size()) break;
  }
  return most;
}

}  // namespace

Corners find_corners(const cv::Mat& image) {
  constexpr int kPatch = 21;
  cv::Mat green;
  cv::extractChannel(image, green, 1);
  cv::Mat small;
  resize_image(green, small,
               scale_size(image.size(), kLongSidePx / std::max(image.cols, image.rows)));
  const auto orb =
      cv::ORB::create(kMostCorners, 1.2F, 1, kPatch / 2 + 1, 0, 2, cv::ORB::FAST_SCORE, kPatch, 10);
  std::vector<cv::KeyPoint> points;
  orb->detect(small, points);
  for (cv::KeyPoint& point : points) point.angle = 0;  // The camera hardly rolls between frames.
  Corners corners;
  orb->compute(small, points, corners.descriptors);
  const cv::Point2d centre = cv::Point2d(small.cols - 1, small.rows - 1) / 2;
  for (const cv::KeyPoint& point : points) {
    corners.places.push_back((cv::Point2d(point.pt) - centre) / kLongSidePx);
  }
  return corners;
}

std::optional<ImageFlow> flow_between(const Corners& before, const Corners& after) {
  const std::vector<CornerMove> all = match(before, after);
  if (all.size() < kLeastAgreeing) return {};
  const std::vector<CornerMove> moves = consensus(all);
  if (moves.size() < kLeastAgreeing) return {};
  const auto [rise, roll, approach, slant] = fit(moves).val;

  // What is nearest moves farthest.
  Weighted shifts;
  for (const auto& [place, move] : moves) shifts.add(move.x + roll * place.y - approach * place.x);
  const double low = shifts.quantile(0.25).value_or(0);
  const double high = shifts.quantile(0.75).value_or(0);
  const double shift = low + high > 0 ? high : low;
  return ImageFlow{{1 + approach, roll}, {shift, rise + slant * shift}};
}

}  // namespace lyco
