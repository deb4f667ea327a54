#pragma once

#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <optional>
#include <vector>

#include "lyco/tracking/view.h"

namespace lyco {

/// How well a view agrees with a track, were the camera moved by some shift along the row and up.
struct Likeness {
  cv::Vec2d best_shift;
  cv::Matx22d precision;  ///< Of `best_shift`.
  double misfit = 0;      ///< The squared standard errors that no shift removes.
  double peak = 0;        ///< The log odds without any misfit.

  double misfit_at(const cv::Vec2d& shift) const;
  /// The log of how much likelier the view is to show this track's fruit than another.
  double log_odds(const cv::Vec2d& shift) const;
  /// From 1 down: what a view with such a misfit still counts for.
  double trust(const cv::Vec2d& shift) const;
};

/// Views that are taken to show one fruit, and a Kalman filter's estimate of where that hangs.
class Track {
 public:
  Track(const View& view, int index);

  /// Nothing if they cannot be one fruit with the camera moved by up to `reach`.
  std::optional<Likeness> compare(const View& view, const cv::Vec2d& reach) const;
  void add(const View& view, int index);

  /// Into the face's views, ascending.
  const std::vector<int>& views() const { return views_; }
  cv::Vec2d place() const;
  double distance() const { return 1 / state_[2]; }
  double distance_error() const { return std::sqrt(covariance_(2, 2)) * distance() * distance(); }
  double radius() const { return size_ * distance(); }

 private:
  struct Innovation {
    cv::Matx33d prior;  ///< The state's covariance, grown since the last view.
    cv::Matx33d observation;
    cv::Vec3d residual;
    cv::Matx33d covariance;
  };
  /// How far, as a slope, the picture may have strayed since the last view.
  double stray(const View& view) const;
  Innovation innovation(const View& view) const;

  cv::Vec2d anchor_;  ///< The first view's origin.
  cv::Vec2d last_origin_;
  cv::Vec3d state_;  ///< The slope from the anchor, and the nearness.
  cv::Matx33d covariance_;
  double size_;           ///< As a View's.
  double size_variance_;  ///< Relative.
  std::optional<float> red_fraction_;
  std::vector<int> views_;
};

}  // namespace lyco
