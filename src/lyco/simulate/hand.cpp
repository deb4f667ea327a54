#include "lyco/simulate/hand.h"

#include <algorithm>

#include "lyco/simulate/lens.h"

namespace lyco::sim {
namespace {

constexpr double kSweepMm = 800;

Carry blend(const Carry& a, const Carry& b, double share) {
  const auto mix = [&](double Carry::* field) { return std::lerp(a.*field, b.*field, share); };
  return {mix(&Carry::along_mm), mix(&Carry::nearer_mm), mix(&Carry::up_mm), mix(&Carry::yaw_deg),
          mix(&Carry::way_mm)};
}

/// An arm neither stops nor turns round at once. The ends stay where they are.
std::vector<Carry> with_inertia(const std::vector<Carry>& frames, double frames_per_s) {
  const int count = static_cast<int>(frames.size());
  std::vector<Carry> smooth(count);
  for (int i = 0; i < count; ++i) {
    const int reach = std::min({cvRound(0.1 * frames_per_s), i, count - 1 - i});
    for (int n = 0; n <= 2 * reach; ++n) {
      smooth[i] = blend(smooth[i], frames[i - reach + n], 1.0 / (n + 1));
    }
  }
  return smooth;
}

/// Adds a swing from side to side, which goes on during a halt in every second metre.
std::vector<Carry> with_turns(const std::vector<Carry>& frames, double frames_per_s) {
  constexpr double kSwingS = 4.5;
  constexpr double kHaltS = 2;
  std::vector<Carry> turning;
  double halt_at_mm = std::min(900.0, frames.back().way_mm / 2);
  for (const Carry& frame : frames) {
    turning.push_back(frame);
    if (frame.way_mm < halt_at_mm) continue;
    turning.insert(turning.end(), cvRound(kHaltS * frames_per_s), frame);
    halt_at_mm += 1700;
  }
  for (int i = 0; Carry& frame : turning) {
    frame.yaw_deg = 30 * std::sin(2 * CV_PI * i++ / (kSwingS * frames_per_s));
  }
  return turning;
}

/// How much of the row's length the camera has in view at its middle, if it is a pinhole.
double width_in_view_mm(const Camera& camera, double distance_mm) {
  const double roll = camera.roll_deg * kDegree;
  return distance_mm / std::max(std::abs(std::cos(roll)) * camera.fx / camera.width,
                                std::abs(std::sin(roll)) * camera.fy / camera.height);
}

std::vector<Wobble> six_wobbles(double hertz, Random& random) {
  std::vector<Wobble> wobbles;
  while (wobbles.size() < 6) wobbles.emplace_back(1 / hertz, random);
  return wobbles;
}

}  // namespace

Stroll::Stroll(const HandOptions& options, const Camera& camera, double length_mm)
    : options_(options),
      length_mm_(length_mm),
      advance_mm_(0.35 * width_in_view_mm(camera, options.distance_mm)) {}

double Stroll::way_mm() const {
  if (options_.walk == Walk::kSweep) {
    return length_mm_ / advance_mm_ * std::hypot(advance_mm_, kSweepMm);
  }
  return options_.walk == Walk::kBack ? 2 * length_mm_ : length_mm_;
}

Carry Stroll::at(double way_mm) const {
  Carry carry{way_mm, kRailToStemsMm - options_.distance_mm, 0, 0, way_mm};
  if (options_.walk == Walk::kBack) {
    const double returning = std::clamp((way_mm - length_mm_) / 500 + 0.3, 0.0, 1.0);
    carry.along_mm = length_mm_ - std::abs(length_mm_ - way_mm);
    carry.nearer_mm -= 0.12 * options_.distance_mm * returning;
    carry.up_mm = 0.13 * options_.distance_mm * returning;
    carry.yaw_deg = 6 * returning;
  } else if (options_.walk == Walk::kSweep) {
    const double strokes = way_mm / std::hypot(advance_mm_, kSweepMm);
    carry.along_mm = strokes * advance_mm_;
    carry.up_mm = kSweepMm * std::abs(std::remainder(strokes, 2));
  }
  return carry;
}

std::vector<Carry> Stroll::follow(const std::vector<double>& ways_mm) const {
  std::vector<Carry> frames;
  frames.reserve(ways_mm.size());
  for (const double way_mm : ways_mm) frames.push_back(at(way_mm));
  if (options_.walk == Walk::kTurn) frames = with_turns(frames, options_.frames_per_s);
  return with_inertia(frames, options_.frames_per_s);
}

Carry carry_at(const std::vector<Carry>& frames, double frame) {
  const int last = static_cast<int>(frames.size()) - 1;
  const int before = std::max(std::min(cvFloor(frame), last - 1), 0);
  return blend(frames[before], frames[std::min(before + 1, last)], frame - before);
}

Shake::Shake(std::vector<Wobble> wander, Random& random)
    : wander_(std::move(wander)),
      drift_(six_wobbles(0.35, random)),
      steps_(six_wobbles(1.7, random)),
      tremor_(six_wobbles(8, random)) {}

cv::Affine3d Shake::at(double way_mm, double time_s, double stride) const {
  cv::Vec3d turn_deg(wander_[0].at(way_mm), wander_[1].at(way_mm), wander_[2].at(way_mm));
  cv::Vec3d shift_mm(0, wander_[3].at(way_mm), wander_[4].at(way_mm));
  turn_deg *= 2.5;
  shift_mm *= 25;
  const auto add = [&](const std::vector<Wobble>& wobbles, double degrees, double mm) {
    for (int axis = 0; axis < 3; ++axis) {
      turn_deg[axis] += degrees * wobbles[axis].at(time_s);
      shift_mm[axis] += mm * wobbles[axis + 3].at(time_s);
    }
  };
  add(drift_, 0.6, 5);
  add(steps_, 0.1 + 0.4 * stride, 0.5 + 5 * stride);
  add(tremor_, 0.06, 0.2);
  return {turn_deg * kDegree, shift_mm};
}

}  // namespace lyco::sim
