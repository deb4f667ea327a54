#include "lyco/simulate/drive.h"

#include <set>

#include "lyco/core/error.h"

namespace lyco::sim {
namespace {

constexpr double kSpeedMmPerS = 250;
constexpr double kStopS = 1;
constexpr double kChangeOfAisleS = 30;
constexpr double kDegree = CV_PI / 180;

/// One stop of a pass, by the way from where the pass began.
struct Stop {
  double true_mm = 0;
  double reported_mm = 0;
};

/// A smooth wobble between -1 and 1 along the row.
class Wobble {
 public:
  explicit Wobble(Random& random)
      : slow_mm_(random.uniform(700, 1300)), phase_(random.uniform(0, 2 * CV_PI)) {}

  double at(double x_mm) const {
    const double angle = 2 * CV_PI * x_mm / slow_mm_ + phase_;
    return 0.7 * std::sin(angle) + 0.3 * std::sin(2.7 * angle);
  }

 private:
  double slow_mm_;
  double phase_;
};

std::vector<Stop> plan_stops(double length_mm, const DriveOptions& options, Random& random) {
  constexpr double kSlipChance = 0.2;
  std::multiset<std::pair<double, bool>> events;  // Where, and whether the trolley backs up.
  for (int i = 0; i < options.waits + options.reversals; ++i) {
    events.emplace(length_mm * random.uniform(0.15, 0.85), i < options.reversals);
  }
  const Wobble pace(random);
  std::vector<Stop> stops(1);
  const auto move = [&](double way_mm) {
    const Stop last = stops.back();
    if (options.hand_held) way_mm *= 1 + 0.5 * pace.at(last.true_mm);
    // Wheels slip in fits.
    const double lost = random.chance(kSlipChance) ? options.slip / kSlipChance : 0;
    stops.push_back({last.true_mm + way_mm * (1 - lost), last.reported_mm + way_mm});
  };
  while (stops.back().true_mm + options.step_mm / 2 < length_mm) {
    if (events.empty() || events.begin()->first > stops.back().true_mm) {
      move(options.step_mm);
    } else if (events.extract(events.begin()).value().second) {
      const double back_to = std::max(stops.back().true_mm - 600, 1.5 * options.step_mm);
      while (stops.back().true_mm > back_to) move(-options.step_mm);
    } else {
      for (int i = 0; i < 8; ++i) move(0);
    }
  }
  return stops;
}

/// 1 for a camera that looks to the trolley's left, and -1 for one that looks to its right.
int facing(const Camera& camera) {
  return trolley_from_camera(camera).rotation()(1, 2) > 0 ? 1 : -1;
}

cv::Affine3d shake(const std::vector<Wobble>& hand, double x_mm) {
  return {cv::Vec3d(hand[0].at(x_mm), hand[1].at(x_mm), hand[2].at(x_mm)) * (2.5 * kDegree),
          cv::Vec3d(0, hand[3].at(x_mm), hand[4].at(x_mm)) * 25};
}

/// Aisle n lies between the left face of row n and the right face of row n + 1.
struct Pass {
  int aisle = 0;
  int heading = 1;

  std::pair<int, Side> seen_by(const Camera& camera) const {
    return heading * facing(camera) > 0 ? std::pair(aisle + 1, Side::kRight)
                                        : std::pair(aisle, Side::kLeft);
  }
};

std::vector<Pass> plan_passes(int rows, const Rig& rig, Faces faces) {
  std::vector<Pass> passes;
  std::set<std::pair<int, Side>> seen;
  for (int row = 1; row <= rows; ++row) {
    const Side single = faces == Faces::kAlternate && row % 2 == 0 ? Side::kLeft : Side::kRight;
    for (const Side side : {Side::kRight, Side::kLeft}) {
      if ((faces != Faces::kBoth && side != single) || seen.contains({row, side})) continue;
      passes.push_back({side == Side::kRight ? row - 1 : row,
                        towards_plants(side) * facing(rig.cameras.front())});
      for (const Camera& camera : rig.cameras) seen.insert(passes.back().seen_by(camera));
    }
  }
  return passes;
}

}  // namespace

std::vector<Exposure> plan_drive(const GreenhouseOptions& greenhouse, const Rig& rig,
                                 const DriveOptions& options) {
  const Camera* dropped =
      options.dropped_camera.empty() ? nullptr : &rig.at(options.dropped_camera);
  const double length_mm = greenhouse.length_m * 1000;
  Random random{greenhouse.seed, 0};
  const std::vector<Wobble> hand{Wobble(random), Wobble(random), Wobble(random), Wobble(random),
                                 Wobble(random)};
  std::vector<Exposure> exposures;
  double time_s = 0;
  bool backwards = false;
  for (const Pass& pass : plan_passes(greenhouse.rows, rig, options.faces)) {
    const auto position = [&](double way_mm) { return backwards ? length_mm - way_mm : way_mm; };
    const cv::Affine3d turn(cv::Matx33d::diag(cv::Vec3d(pass.heading, pass.heading, 1)));
    for (const Stop& stop : plan_stops(length_mm, options, random)) {
      const double x_mm = position(stop.true_mm);
      const double reported_mm =
          position(stop.reported_mm) + random.normal(options.position_noise_mm);
      const cv::Affine3d row_from_trolley =
          cv::Affine3d(cv::Vec3d(random.normal(options.sway_deg * kDegree), 0, 0),
                       cv::Vec3d(x_mm, 0, 0)) *
          turn;
      const bool in_middle = std::abs(x_mm / length_mm - 0.5) < 1.0 / 6;
      for (const Camera& camera : rig.cameras) {
        const auto [row, side] = pass.seen_by(camera);
        if (row < 1 || row > greenhouse.rows || (&camera == dropped && in_middle)) continue;
        cv::Affine3d pose = row_from_trolley * trolley_from_camera(camera);
        if (options.hand_held) pose = pose * shake(hand, x_mm);
        exposures.push_back({static_cast<int>(&camera - rig.cameras.data()), row, side,
                             pass.heading, time_s, x_mm, reported_mm, pose});
      }
      if (exposures.size() > kMaxExposures) {
        throw UsageError("the drive has more than the limit of {} pictures; take a longer step",
                         kMaxExposures);
      }
      time_s += kStopS + options.step_mm / kSpeedMmPerS;
    }
    time_s += kChangeOfAisleS;
    backwards = !backwards;
  }
  return exposures;
}

}  // namespace lyco::sim
