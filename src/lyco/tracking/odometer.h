#pragma once

#include <map>
#include <opencv2/core/matx.hpp>
#include <optional>

namespace lyco {

/// A correction to a reported place, along the row and up, in millimetres.
struct Correction {
  cv::Vec2d mean;
  cv::Vec2d variance;
};

/// Frames that are farther apart belong to different passes along the row.
inline constexpr double kPassGapMm = 1000;

/// What the reported positions come from.
enum class Carrier : unsigned char {
  kTrolley,  ///< A wheel or the like: good steps, with jitter on each reading.
  kHand      ///< The motion of the images: rough steps, and a height that wanders.
};

/// Follows the error of the reported positions on one face: a slip that stays and adds up, and a
/// jitter that does neither.
class Odometer {
 public:
  explicit Odometer(Carrier carrier);

  /// Moves on to a reported position, and gives the correction to be expected there.
  Correction move_to(const cv::Vec2d& reported);
  /// Takes what the fruit `showed` there, if they showed anything, and gives the correction to use.
  cv::Vec2d settle(const std::optional<Correction>& showed, bool with_depth);

 private:
  Correction expected() const;

  Carrier carrier_;
  std::optional<cv::Vec2d> reported_;
  double step_mm_ = 0;  ///< The last move, along the row and up, without signs.
  double rise_mm_ = 0;
  cv::Vec2d slip_;
  double slip_variance_;
  double jitter_variance_;
  std::map<long, double> slip_along_row_;  ///< For coming back to a place, by reported half metre.
};

}  // namespace lyco
