#pragma once

#include <cstdint>
#include <opencv2/core/affine.hpp>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/simulate/greenhouse.h"
#include "lyco/simulate/wobble.h"

// How a person carries a camera along a row.

namespace lyco::sim {

enum class Walk : std::uint8_t {
  kAlong,
  kBack,   ///< There, and back again by another path.
  kSweep,  ///< Up and down the plants while advancing, in strips that overlap.
  kTurn,   ///< Turning from side to side, now and then on the spot.
};

struct HandOptions {
  Walk walk = Walk::kAlong;
  double distance_mm = kRailToStemsMm;  ///< From the stems.
  double frames_per_s = 30;

  bool operator==(const HandOptions&) const = default;
};

/// How far a camera is carried from where the rig has it.
struct Carry {
  double along_mm = 0;  ///< From the end where the walk began.
  double nearer_mm = 0;
  double up_mm = 0;
  double yaw_deg = 0;
  double way_mm = 0;  ///< Travelled so far.
};

/// One walk along a face.
class Stroll {
 public:
  /// `camera` has a size and intrinsics, which say how near together a sweep's strips must lie.
  Stroll(const HandOptions& options, const Camera& camera, double length_mm);

  /// The length of the hand's path.
  double way_mm() const;
  /// One for each frame, from each frame's way along the path. A turning walk adds frames.
  std::vector<Carry> follow(const std::vector<double>& ways_mm) const;

 private:
  Carry at(double way_mm) const;

  HandOptions options_;
  double length_mm_;
  double advance_mm_;  ///< Along the row, for each stroke of a sweep.
};

/// The carry between frames.
Carry carry_at(const std::vector<Carry>& frames, double frame);

/// What a hand does to a camera without meaning to, in camera axes.
class Shake {
 public:
  /// `wander` has five wobbles along the way.
  Shake(std::vector<Wobble> wander, Random& random);

  /// `stride` is from 0 for one who stands to 1 for one who walks.
  cv::Affine3d at(double way_mm, double time_s, double stride) const;

 private:
  std::vector<Wobble> wander_;
  /// Each has three turns and three shifts.
  std::vector<Wobble> drift_;
  std::vector<Wobble> steps_;
  std::vector<Wobble> tremor_;
};

}  // namespace lyco::sim
