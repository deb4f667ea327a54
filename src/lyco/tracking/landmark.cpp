#include "lyco/tracking/landmark.h"

#include <numbers>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

// Standard errors. Outlines are cut by leaves and depth bleeds, so they have the heavy tails of
// Student's distribution.
constexpr double kFreedom = 5;
constexpr double kCentreError = 0.06;  ///< In radii: fruit are not round.
constexpr double kSwayError = 0.03;    ///< In radii, from one view to the next.
constexpr double kSizeError = 0.04;    ///< Relative.
constexpr double kDepthError = 0.012;  ///< Relative: a stereo camera's, at half a metre.
constexpr double kGuessError = 0.3;    ///< Relative, of an inverse distance that was not measured.
constexpr double kRedError = 0.2;

// How other fruit are spread around one, as in a truss.
constexpr double kNeighbours = 0.03;  ///< Per square radius of the picture.
constexpr double kDepthSpread = 5;    ///< In radii.
constexpr double kSizeSpread = 0.6;   ///< Relative.

constexpr double kFarthestMm = 20'000;

std::array<cv::Vec3d, 2> axes_across(const cv::Vec3d& direction) {
  const cv::Vec3d first = cv::normalize(
      direction.cross(std::abs(direction[2]) < 0.9 ? cv::Vec3d(0, 0, 1) : cv::Vec3d(1, 0, 0)));
  return {first, direction.cross(first)};
}

/// `size` and `inverse_distance` are the fruit's.
cv::Matx44d noise_of(const Ray& ray, double size, double inverse_distance) {
  const double error = square(ray.sighting->relative_error);
  const double centre = square(size) * (square(kCentreError) + error);
  // A centre lies a radius behind the surface, so the radius's error is one of depth too.
  const double depth =
      ray.distance_mm ? square(kDepthError) + square(size) * error : square(kGuessError);
  return cv::Matx44d::diag(
      {centre, centre, depth * square(inverse_distance), square(kSizeError) + error});
}

/// The log of a normal density's peak over that of an even one, `spread` wide.
double log_sharpness(double spread, double variance) {
  return std::max(0.0, std::log(spread / std::sqrt(2 * std::numbers::pi * variance)));
}

}  // namespace

cv::Matx<double, 4, 6> Landmark::Prediction::by_pose() const {
  cv::Matx<double, 4, 6> jacobian;
  for (int i = 0; i < 3; ++i) {
    for (const int row : {0, 1}) {
      jacobian(row, i) = direction.cross(across.at(row))[i];
      jacobian(row, 3 + i) = inverse_distance * across.at(row)[i];
    }
    jacobian(2, 3 + i) = -square(inverse_distance) * direction[i];
    jacobian(3, 3 + i) = -inverse_distance * direction[i];
  }
  return jacobian;
}

double Landmark::Innovation::misfit(const cv::Vec4d& change) const {
  const cv::Vec4d off = residual + change;
  return off.dot(precision * off) + colour_misfit;
}

double Landmark::Innovation::log_odds(const cv::Vec4d& change) const {
  return peak - (kFreedom + 4) / 2 * std::log1p(misfit(change) / kFreedom);
}

double Landmark::Innovation::weight(const cv::Vec4d& change) const {
  return std::min(1.0, (kFreedom + 3) / (kFreedom + misfit(change)));
}

Landmark::Landmark(const Ray& ray, const cv::Vec3d& from, double guessed_mm)
    : anchor_(from),
      state_(0, 0, 1 / ray.distance_mm.value_or(guessed_mm), std::log(ray.size)),
      covariance_(noise_of(ray, ray.size, state_[2])),
      red_fraction_(ray.sighting->red_fraction) {
  const auto [first, second] = axes_across(ray.direction);
  for (int i = 0; i < 3; ++i)
    std::tie(basis_(i, 0), basis_(i, 1), basis_(i, 2)) =
        std::tie(first[i], second[i], ray.direction[i]);
}

Landmark::Prediction Landmark::predict(const cv::Vec3d& from) const {
  // The way to the fruit, in units of its distance from the anchor.
  const cv::Vec3d baseline = anchor_ - from;
  const cv::Vec3d way = basis_ * cv::Vec3d(state_[0], state_[1], 1) + state_[2] * baseline;
  const double length = std::max(cv::norm(way), 1e-3);
  Prediction seen{way / length, axes_across(way / length), state_[2] / length,
                  std::exp(state_[3]) / length};

  cv::Matx33d way_by_state = basis_;
  for (int i = 0; i < 3; ++i) way_by_state(i, 2) = baseline[i];
  const auto along = [&](const cv::Vec3d& axis) { return way_by_state.t() * axis / length; };
  const std::array rows{along(seen.across[0]), along(seen.across[1]),
                        cv::Vec3d(0, 0, 1 / length) - seen.inverse_distance * along(seen.direction),
                        -along(seen.direction)};
  for (int row = 0; row < 4; ++row) {
    for (int i = 0; i < 3; ++i) seen.by_state(row, i) = rows.at(row)[i];
  }
  seen.by_state(3, 3) = 1;
  seen.covariance = seen.by_state * covariance_ * seen.by_state.t();
  return seen;
}

Landmark::Innovation Landmark::compare(const Ray& ray, const Prediction& prediction,
                                       const cv::Matx44d& pose_noise) const {
  const double inverse = prediction.inverse_distance;
  // A sliver's own size is too small, and its centre as far out as the whole fruit is large.
  const double size = std::max(ray.size, prediction.size);
  cv::Matx44d covariance = prediction.covariance + pose_noise + noise_of(ray, size, inverse);
  if (!ray.distance_mm) covariance(2, 2) = 1e6 * square(inverse);
  const double area = std::sqrt(covariance(0, 0) * covariance(1, 1) - square(covariance(0, 1)));
  Innovation innovation{
      .residual = {ray.direction.dot(prediction.across[0]), ray.direction.dot(prediction.across[1]),
                   ray.distance_mm ? 1 / *ray.distance_mm - inverse : 0,
                   std::log(ray.size / prediction.size)},
      .precision = covariance.inv(cv::DECOMP_LU),
      .peak = std::log(square(size) / (2 * std::numbers::pi * kNeighbours * area)) +
              log_sharpness(kSizeSpread, covariance(3, 3)) +
              log_sharpness(kDepthSpread * size * inverse, covariance(2, 2))};
  if (red_fraction_ && ray.sighting->red_fraction)
    innovation.colour_misfit = square((*red_fraction_ - *ray.sighting->red_fraction) / kRedError);
  return innovation;
}

void Landmark::update(const Prediction& prediction, const Ray& ray, const Innovation& innovation) {
  const cv::Matx44d gain =
      covariance_ * prediction.by_state.t() * innovation.precision * innovation.weight();
  state_ += gain * innovation.residual;
  state_[2] = std::max(state_[2], 1 / kFarthestMm);
  covariance_ -= gain * prediction.by_state * covariance_;
  // The gain on the size says how much of the fruit this view shows, against all before it.
  const auto share = static_cast<float>(std::clamp(gain(3, 3), 0.0, 1.0));
  if (red_fraction_ && ray.sighting->red_fraction)
    *red_fraction_ += share * (*ray.sighting->red_fraction - *red_fraction_);
}

void Landmark::drift(double image_rad) {
  // With more, the map would follow the odometry's scale, and not know its fruit on the way back.
  constexpr double kDepthDrift = 0.5;
  const double sideways = square(kSwayError * std::exp(state_[3])) + square(image_rad);
  covariance_ += cv::Matx44d::diag({sideways, sideways, square(kDepthDrift * image_rad * state_[2]),
                                    square(kDepthDrift * image_rad)});
}

cv::Vec3d Landmark::centre() const {
  return anchor_ + basis_ * cv::Vec3d(state_[0], state_[1], 1) / state_[2];
}

cv::Matx33d Landmark::centre_covariance() const {
  const double distance = 1 / state_[2];
  const cv::Matx33d by_state =
      basis_ *
      cv::Matx33d(1, 0, -state_[0] * distance, 0, 1, -state_[1] * distance, 0, 0, -distance) *
      distance;
  return by_state * covariance_.get_minor<3, 3>(0, 0) * by_state.t();
}

}  // namespace lyco
