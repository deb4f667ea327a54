#pragma once

#include <optional>

#include "lyco/tracking/path.h"

namespace lyco {

/// How a camera's pose is to be corrected: a turn in radians, then a shift in millimetres.
using PoseCorrection = cv::Vec6d;

/// A fruit's place and size, by an extended Kalman filter in inverse depth. Its state is two slopes
/// against the first ray, the inverse distance and the log of the size, both as seen from where
/// that ray began. So one view is enough to start, and depth and parallax update it alike.
class Landmark {
 public:
  /// How it should look from some place.
  struct Prediction {
    cv::Vec3d direction;
    std::array<cv::Vec3d, 2> across;  ///< Square to that, and to each other.
    double inverse_distance = 0;
    double size = 0;
    /// Of what a ray measures: its angles along `across`, its inverse distance and its log size.
    cv::Matx44d by_state;
    cv::Matx44d covariance;

    /// How a residual changes with a correction of the camera's pose.
    cv::Matx<double, 4, 6> by_pose() const;
  };

  /// How a ray differs from a Prediction.
  struct Innovation {
    cv::Vec4d residual;
    cv::Matx44d precision;
    double colour_misfit = 0;
    double peak = 0;  ///< The log odds without any misfit.

    /// The squared Mahalanobis distance, were the residual larger by `change`.
    double misfit(const cv::Vec4d& change = {}) const;
    /// The log of how much likelier the ray is to show this fruit than a neighbour.
    double log_odds(const cv::Vec4d& change = {}) const;
    /// From 1 down: what a ray with this misfit still counts for.
    double weight(const cv::Vec4d& change = {}) const;
  };

  /// A ray without a distance is taken to end at about `guessed_mm`.
  Landmark(const Ray& ray, const cv::Vec3d& from, double guessed_mm);

  Prediction predict(const cv::Vec3d& from) const;
  /// `pose_noise` is what the camera's uncertain pose adds to the covariance.
  Innovation compare(const Ray& ray, const Prediction& prediction,
                     const cv::Matx44d& pose_noise = {}) const;
  void update(const Prediction& prediction, const Ray& ray, const Innovation& innovation);
  /// Plants sway, and a hand's poses are not exact.
  void drift(double image_rad);

  cv::Vec3d centre() const;
  cv::Matx33d centre_covariance() const;
  double radius_mm() const { return std::exp(state_[3]) / state_[2]; }
  double relative_distance_error() const { return std::sqrt(covariance_(2, 2)) / state_[2]; }

 private:
  cv::Vec3d anchor_;
  cv::Matx33d basis_;  ///< Its columns are the axes of the two slopes, and the first ray.
  cv::Vec4d state_;
  cv::Matx44d covariance_;
  std::optional<float> red_fraction_;
};

}  // namespace lyco
