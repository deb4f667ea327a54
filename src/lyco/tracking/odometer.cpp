#include "lyco/tracking/odometer.h"

#include <algorithm>
#include <cmath>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

// Standard errors, as shares of a step.
constexpr double kWheelSlip = 0.03;
constexpr double kImageSlip = 0.25;
constexpr double kImageRise = 0.03;

/// Without depth, fruit cannot tell a longer step from a nearer row, so the reported positions pull
/// the map to their scale over about this way.
constexpr double kScaleReachMm = 1000;

constexpr double kSwayMm = 3;
constexpr double kFirstJitterMm = 15;
constexpr double kLeastJitterMm = 3;
constexpr double kCellMm = 500;

}  // namespace

Odometer::Odometer(Carrier carrier)
    : carrier_(carrier),
      slip_variance_(square(kFirstJitterMm)),
      jitter_variance_(square(kFirstJitterMm)) {}

Correction Odometer::expected() const {
  const double rise =
      carrier_ == Carrier::kHand ? kImageRise * step_mm_ + kImageSlip * rise_mm_ : 0;
  return {slip_, {slip_variance_ + jitter_variance_, square(kSwayMm) + square(rise)}};
}

Correction Odometer::move_to(const cv::Vec2d& reported) {
  const cv::Vec2d move = reported - reported_.value_or(reported);
  reported_ = reported;
  step_mm_ = std::abs(move[0]);
  rise_mm_ = std::abs(move[1]);
  if (step_mm_ > kPassGapMm) {
    // Another pass begins, and takes up the slip that the fruit here were placed with.
    step_mm_ = kPassGapMm;
    const long cell = std::lround(reported[0] / kCellMm);
    const auto known = slip_along_row_.lower_bound(cell - 1);
    if (known != slip_along_row_.end() && known->first <= cell + 1) slip_[0] = known->second;
  }
  slip_variance_ += square(step_mm_ * (carrier_ == Carrier::kHand ? kImageSlip : kWheelSlip));
  return expected();
}

cv::Vec2d Odometer::settle(const std::optional<Correction>& showed, bool with_depth) {
  constexpr double kLearningRate = 0.05;
  if (!showed) return slip_;
  const cv::Vec2d surprise = showed->mean - slip_;
  const double spread = expected().variance[0] + showed->variance[0];
  const double squared = square(surprise[0]);
  const bool slipped = squared > 12 * spread;
  if (slipped) slip_variance_ += squared;

  const cv::Vec2d prior = expected().variance;
  const bool holds_scale = with_depth || carrier_ == Carrier::kHand;
  const double doubt =
      showed->variance[0] + (holds_scale || slipped ? 0 : prior[0] * step_mm_ / kScaleReachMm);
  const cv::Vec2d correction = slip_ + surprise.mul({prior[0] / (prior[0] + doubt),
                                                     prior[1] / (prior[1] + showed->variance[1])});

  const double gain = slip_variance_ / (prior[0] + doubt);
  slip_[0] += gain * surprise[0];
  slip_variance_ *= 1 - gain;
  if (carrier_ == Carrier::kHand) slip_[1] = correction[1];
  if (step_mm_ > 0) {
    jitter_variance_ += kLearningRate * (std::min(squared, 9 * spread) - spread);
    jitter_variance_ = std::max(jitter_variance_, square(kLeastJitterMm));
  }
  slip_along_row_.try_emplace(std::lround(reported_.value_or(cv::Vec2d())[0] / kCellMm), slip_[0]);
  return correction;
}

}  // namespace lyco
