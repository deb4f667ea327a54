#include "lyco/simulate/drive.h"

#include <set>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/simulate/lens.h"

namespace lyco::sim {
namespace {

constexpr double kSpeedMmPerS = 250;
constexpr double kStopS = 1;
constexpr double kChangeOfAisleS = 30;
constexpr double kWobbleMm = 1000;

/// One stop of a pass, by the way from where the pass began.
struct Stop {
  double true_mm = 0;
  double reported_mm = 0;
};

void require_within_limit(std::size_t pictures) {
  if (pictures > kMaxExposures) {
    throw UsageError("the drive has more than the limit of {} pictures; take a longer step",
                     kMaxExposures);
  }
}

std::vector<Stop> plan_stops(double length_mm, const DriveOptions& options, Random& random) {
  constexpr double kSlipChance = 0.2;
  std::multiset<std::pair<double, bool>> events;  // Where, and whether the trolley backs up.
  for (int i = 0; i < options.waits + options.reversals; ++i) {
    events.emplace(length_mm * random.uniform(0.15, 0.85), i < options.reversals);
  }
  const Wobble pace(kWobbleMm, random);
  const int wait = options.hand ? std::max(cvRound(1.5 * options.hand->frames_per_s), 8) : 8;
  std::vector<Stop> stops(1);
  const auto move = [&](double way_mm) {
    const Stop last = stops.back();
    if (options.hand) way_mm *= 1 + 0.5 * pace.at(last.true_mm);
    // Wheels slip in fits.
    const double lost = random.chance(kSlipChance) ? options.slip / kSlipChance : 0;
    stops.push_back({last.true_mm + way_mm * (1 - lost), last.reported_mm + way_mm});
    require_within_limit(stops.size());
  };
  while (stops.back().true_mm + options.step_mm / 2 < length_mm) {
    if (events.empty() || events.begin()->first > stops.back().true_mm) {
      move(options.step_mm);
    } else if (events.extract(events.begin()).value().second) {
      const double back_to = std::max(stops.back().true_mm - 600, 1.5 * options.step_mm);
      while (stops.back().true_mm > back_to) move(-options.step_mm);
    } else {
      for (int i = 0; i < wait; ++i) move(0);
    }
  }
  return stops;
}

/// 1 for a camera that looks to the trolley's left, and -1 for one that looks to its right.
int facing(const Camera& camera) {
  return trolley_from_camera(camera).rotation()(1, 2) > 0 ? 1 : -1;
}

/// Aisle n lies between the left face of row n and the right face of row n + 1.
struct Pass {
  int aisle = 0;
  int heading = 1;
  bool backwards = false;
  int repeat = 0;

  std::pair<int, Side> seen_by(const Camera& camera) const {
    return heading * facing(camera) > 0 ? std::pair(aisle + 1, Side::kRight)
                                        : std::pair(aisle, Side::kLeft);
  }
};

std::vector<Pass> plan_passes(int rows, const Rig& rig, const DriveOptions& options) {
  const Faces faces = options.faces;
  bool backwards = false;
  std::vector<Pass> passes;
  std::set<std::pair<int, Side>> seen;
  for (int row = 1; row <= rows; ++row) {
    const Side single = faces == Faces::kAlternate && row % 2 == 0 ? Side::kLeft : Side::kRight;
    for (const Side side : {Side::kRight, Side::kLeft}) {
      if ((faces != Faces::kBoth && side != single) || seen.contains({row, side})) continue;
      const Pass first{side == Side::kRight ? row - 1 : row,
                       towards_plants(side) * facing(rig.cameras.front()), backwards};
      for (int repeat = 0; repeat < options.passes; ++repeat) {
        passes.emplace_back(first).repeat = repeat;
      }
      backwards = !backwards;
      for (const Camera& camera : rig.cameras) seen.insert(passes.back().seen_by(camera));
    }
  }
  return passes;
}

/// Takes the pictures of one pass after another.
class Driver {
 public:
  Driver(const GreenhouseOptions& greenhouse, const Rig& rig, const DriveOptions& options)
      : greenhouse_(&greenhouse), rig_(&rig), options_(&options), random_{greenhouse.seed, 0} {
    while (wander_.size() < 5) wander_.emplace_back(kWobbleMm, random_);
  }

  void drive(const Pass& pass) {
    const Camera* dropped =
        options_->dropped_camera.empty() ? nullptr : &rig_->at(options_->dropped_camera);
    for (const Stop& stop : plan_stops(length_mm(), *options_, random_)) {
      const double x_mm = position(pass, stop.true_mm);
      const double reported_mm = position(pass, stop.reported_mm) +
                                 random_.normal(options_->position_noise_mm) +
                                 pass.repeat * options_->zero_shift_mm;
      const cv::Affine3d row_from_trolley =
          cv::Affine3d(cv::Vec3d(random_.normal(options_->sway_deg * kDegree), 0, 0),
                       cv::Vec3d(x_mm, 0, 0)) *
          turn_of(pass);
      const bool in_middle = std::abs(x_mm / length_mm() - 0.5) < 1.0 / 6;
      for (const Camera& camera : rig_->cameras) {
        const auto [row, side] = pass.seen_by(camera);
        if (row < 1 || row > greenhouse_->rows || (&camera == dropped && in_middle)) continue;
        add({static_cast<int>(&camera - rig_->cameras.data()), row, side, pass.heading, time_s_,
             x_mm, reported_mm, row_from_trolley * trolley_from_camera(camera), pass.repeat});
      }
      time_s_ += kStopS + options_->step_mm / kSpeedMmPerS;
    }
    time_s_ += kChangeOfAisleS;
  }

  void walk(const Pass& pass, const HandOptions& hand) {
    const Camera& camera = rig_->cameras.front();
    const std::pair<int, Side> face = pass.seen_by(camera);
    const Stroll stroll(hand, camera, length_mm());
    std::vector<double> ways_mm;
    for (const Stop& stop : plan_stops(stroll.way_mm(), *options_, random_)) {
      ways_mm.push_back(stop.true_mm);
    }
    const std::vector<Carry> frames = stroll.follow(ways_mm);
    const Shake shake(wander_, random_);
    // No two walks wander alike.
    const double walked_mm = walked_mm_;
    walked_mm_ += stroll.way_mm();
    const auto pose_at = [&](double frame) {
      const Carry carry = carry_at(frames, frame);
      const double step_mm =
          carry_at(frames, frame + 0.5).way_mm - carry_at(frames, frame - 0.5).way_mm;
      Camera turned = camera;
      turned.yaw_deg += carry.yaw_deg;
      const cv::Vec3d place(position(pass, carry.along_mm),
                            towards_plants(face.second) * carry.nearer_mm, carry.up_mm);
      return turn_of(pass).translate(place) * trolley_from_camera(turned) *
             shake.at(walked_mm + carry.way_mm, frame / hand.frames_per_s,
                      std::min(std::abs(step_mm) / options_->step_mm, 1.0));
    };
    constexpr double kInstantS = 0.005;
    for (int frame = 0; std::cmp_less(frame, frames.size()); ++frame) {
      const double x_mm = position(pass, frames[frame].along_mm);
      const double instant = kInstantS * hand.frames_per_s;
      const cv::Affine3d moved = pose_at(frame - instant).inv() * pose_at(frame + instant);
      add({0, face.first, face.second, pass.heading, time_s_, x_mm, x_mm, pose_at(frame),
           pass.repeat, frame, moved.rvec() / (2 * kInstantS),
           moved.translation() / (2 * kInstantS)});
      time_s_ += 1 / hand.frames_per_s;
    }
    time_s_ += kChangeOfAisleS;
  }

  std::vector<Exposure> take_exposures() { return std::move(exposures_); }

 private:
  static cv::Affine3d turn_of(const Pass& pass) {
    return {cv::Matx33d::diag(cv::Vec3d(pass.heading, pass.heading, 1))};
  }
  double length_mm() const { return greenhouse_->length_m * 1000; }
  double position(const Pass& pass, double way_mm) const {
    return pass.backwards ? length_mm() - way_mm : way_mm;
  }
  void add(const Exposure& exposure) {
    exposures_.push_back(exposure);
    require_within_limit(exposures_.size());
  }

  const GreenhouseOptions* greenhouse_;
  const Rig* rig_;
  const DriveOptions* options_;
  Random random_;
  std::vector<Wobble> wander_;
  double time_s_ = 0;
  double walked_mm_ = 0;
  std::vector<Exposure> exposures_;
};

}  // namespace

std::vector<Exposure> plan_drive(const GreenhouseOptions& greenhouse, const Rig& rig,
                                 const DriveOptions& options) {
  Driver driver(greenhouse, rig, options);
  for (const Pass& pass : plan_passes(greenhouse.rows, rig, options)) {
    if (options.hand) {
      driver.walk(pass, *options.hand);
    } else {
      driver.drive(pass);
    }
  }
  return driver.take_exposures();
}

}  // namespace lyco::sim
