#include "lyco/tracking/track.h"

#include <algorithm>
#include <numbers>
#include <opencv2/core.hpp>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

// Standard errors. Outlines are cut by leaves and depth bleeds, so they have the heavy tails of
// Student's distribution.
constexpr double kFreedom = 5;
constexpr double kCentreError = 0.06;  ///< In radii: fruit are not round, and they sway.
constexpr double kSizeError = 0.04;    ///< Relative.
constexpr double kDepthError = 0.012;  ///< Relative: a stereo camera's, at half a metre.
constexpr double kAngleError = 0.012;  ///< Radians: how well a camera's rotation is known.
constexpr double kGuessError = 0.3;    ///< Relative, of a nearness that was not measured.
constexpr double kRedError = 0.2;

// How other fruit are spread around one, as in a truss.
constexpr double kNeighbours = 0.03;  ///< Per square radius of the picture.
constexpr double kDepthSpread = 5;    ///< In radii.
constexpr double kSizeSpread = 0.6;   ///< Relative.

/// Of the view's slope and nearness, as seen from `baseline` away from a track's anchor.
cv::Matx33d noise_of(const View& view, const cv::Vec2d& baseline) {
  const double error = square(view.sighting.relative_error);
  const double centre = square(view.size) * (square(kCentreError) + error);
  const double turned = square(kAngleError * view.nearness) * baseline.dot(baseline);
  // A centre lies a radius behind the surface, so the radius's error is one of depth too.
  const double depth =
      view.has_depth() ? square(kDepthError) + square(view.size) * error : square(kGuessError);
  return cv::Matx33d::diag({centre * (1 + square(view.slope[0])) + turned,
                            centre * (1 + square(view.slope[1])) + turned,
                            depth * square(view.nearness) + turned * square(view.nearness)});
}

double size_noise_of(const View& view) {
  return square(kSizeError) + square(view.sighting.relative_error);
}

/// The log of a normal density's peak over that of an even one, `spread` wide.
double log_sharpness(double spread, double variance) {
  return std::max(0.0, std::log(spread / std::sqrt(2 * std::numbers::pi * variance)));
}

}  // namespace

double Likeness::misfit_at(const cv::Vec2d& shift) const {
  const cv::Vec2d off = shift - best_shift;
  return misfit + off.dot(precision * off);
}

double Likeness::log_odds(const cv::Vec2d& shift) const {
  return peak - (kFreedom + 4) / 2 * std::log1p(misfit_at(shift) / kFreedom);
}

double Likeness::trust(const cv::Vec2d& shift) const {
  return kFreedom / (kFreedom + misfit_at(shift));
}

Track::Track(const View& view, int index)
    : anchor_(view.origin),
      last_origin_(view.origin),
      state_(view.slope[0], view.slope[1], view.nearness),
      covariance_(noise_of(view, {})),
      size_(view.size),
      size_variance_(size_noise_of(view)),
      red_fraction_(view.sighting.red_fraction),
      views_{index} {}

cv::Vec2d Track::place() const { return anchor_ + cv::Vec2d(state_[0], state_[1]) * distance(); }

double Track::stray(const View& view) const {
  const cv::Vec2d way = view.origin - last_origin_;
  return view.unsteadiness * std::sqrt(way.dot(way));
}

Track::Innovation Track::innovation(const View& view) const {
  const cv::Vec2d baseline = view.origin - anchor_;
  // A guessed nearness starts a track, and says nothing new after that.
  const cv::Matx33d observation(1, 0, -baseline[0], 0, 1, -baseline[1], 0, 0,
                                view.has_depth() ? 1 : 0);
  const cv::Vec3d seen(view.slope[0], view.slope[1], view.has_depth() ? view.nearness : 0);
  const double strayed = square(stray(view));
  const cv::Matx33d prior = covariance_ + cv::Matx33d::diag({strayed, strayed, 0});
  return {prior, observation, seen - observation * state_,
          observation * prior * observation.t() + noise_of(view, baseline)};
}

std::optional<Likeness> Track::compare(const View& view, const cv::Vec2d& reach) const {
  const double nearness = state_[2];
  const cv::Vec2d baseline = view.origin - anchor_;
  for (const int axis : {1, 0}) {
    const double off = view.slope[axis] - state_[axis] + baseline[axis] * nearness;
    const double slack =
        1.5 * std::max<double>(size_, view.size) + reach[axis] * nearness + 2 * stray(view);
    const double beyond = std::abs(off) - slack;
    if (beyond > 0 && square(beyond) > 9 * square(baseline[axis]) * covariance_(2, 2)) return {};
  }

  const auto [prior, observation, residual, covariance] = innovation(view);
  const cv::Matx33d precision = covariance.inv();
  const cv::Matx22d lateral = precision.get_minor<2, 2>(0, 0);
  const cv::Vec3d pull = precision * residual;
  const cv::Vec2d removable = lateral.inv() * cv::Vec2d(pull[0], pull[1]);
  const double size_variance = size_variance_ + square(stray(view)) + size_noise_of(view);
  Likeness likeness{
      .best_shift = -removable / nearness,
      .precision = lateral * square(nearness),
      .misfit = std::max(0.0, residual.dot(pull) - removable.dot(lateral * removable)) +
                square(std::log(view.size / size_)) / size_variance,
      .peak = std::log(square(size_) * std::sqrt(cv::determinant(lateral)) /
                       (2 * std::numbers::pi * kNeighbours)) +
              log_sharpness(kSizeSpread, size_variance)};
  if (view.has_depth()) {
    likeness.peak += log_sharpness(kDepthSpread * size_ * nearness, covariance(2, 2));
  }
  if (red_fraction_ && view.sighting.red_fraction) {
    likeness.misfit += square((*red_fraction_ - *view.sighting.red_fraction) / kRedError);
  }
  if (likeness.log_odds(likeness.best_shift) <= 0) return {};
  return likeness;
}

void Track::add(const View& view, int index) {
  constexpr double kLeastNearness = 1e-4;
  const auto [prior, observation, residual, covariance] = innovation(view);
  const cv::Matx33d precision = covariance.inv();
  const double trust =
      std::min(1.0, (kFreedom + 3) / (kFreedom + residual.dot(precision * residual)));
  const cv::Matx33d gain = prior * observation.t() * precision * trust;
  state_ += gain * residual;
  state_[2] = std::max(state_[2], kLeastNearness);
  covariance_ = prior - gain * observation * prior;
  size_variance_ += square(stray(view));
  last_origin_ = view.origin;

  const double share = size_variance_ / (size_variance_ + size_noise_of(view));
  size_ *= std::pow(view.size / size_, share);
  size_variance_ *= 1 - share;
  if (red_fraction_ && view.sighting.red_fraction) {
    *red_fraction_ += static_cast<float>(share) * (*view.sighting.red_fraction - *red_fraction_);
  }
  views_.push_back(index);
}

}  // namespace lyco
