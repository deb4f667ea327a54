#include "lyco/tracking/pose/motion_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "lyco/core/statistics.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/tracking/pose/trolley.h"

namespace lyco {
namespace {

constexpr double kLegMm = 300;

/// A few decimetres of the way.
struct Leg {
  cv::Vec2d seen;
  double reported_mm = 0;
  double start_mm = 0;
  double end_mm = 0;

  double ratio() const {
    constexpr double kLeastMm = 1e-3;
    return std::copysign(cv::norm(seen), seen[0]) /
           (std::abs(reported_mm) < kLeastMm ? kLeastMm : reported_mm);
  }
};

/// Of the steps with depth, or of those without.
std::vector<Leg> legs_of(const std::vector<TrolleyStep>& steps, bool with_depth) {
  std::vector<Leg> legs;
  std::optional<Leg> open;
  for (const TrolleyStep& step : steps) {
    if (!step.seen_mm || step.with_depth != with_depth) continue;
    Leg& leg = open ? *open : open.emplace(Leg{.start_mm = step.position_mm - step.reported_mm});
    leg = {leg.seen + *step.seen_mm, leg.reported_mm + step.reported_mm, leg.start_mm,
           step.position_mm};
    // The positions' noise must not close a leg, so they need to go farther.
    if (cv::norm(leg.seen) < kLegMm && std::abs(leg.reported_mm) < 3 * kLegMm) continue;
    legs.push_back(leg);
    open.reset();
  }
  return legs;
}

std::optional<std::string> contradiction(double ratio, bool with_depth,
                                         std::optional<double> stated_mm) {
  if (std::abs(ratio) > 1e5) return "the fruit move while position_mm stays the same";
  if (ratio < 0) {
    return "the fruit move the other way. Measure position_mm from one fixed end of the row, set "
           "heading to -1 only where the trolley stands turned round, and check the camera's yaw "
           "and roll";
  }
  if (with_depth) {
    // A wheel that slips reports too long a way, but not by more than this for a whole row.
    if (ratio > 0.83 && ratio < 1.12) return std::nullopt;
    return fmt::format(
        "by their depth, the fruit move {:.3g} mm for each 1 of position_mm. Give the positions in "
        "millimetres, "
        "and check the camera's depth_unit_mm and fx",
        ratio);
  }
  const double distance = kUsualDistanceMm / ratio;
  const auto [nearest, farthest] = stated_mm ? std::pair(*stated_mm / 2.5, *stated_mm * 2.5)
                                             : std::pair(kNearestFruitMm, kFarthestFruitMm);
  if (distance > nearest && distance < farthest) return std::nullopt;
  return fmt::format(
      "the fruit move as if they were {:.0f} mm from the camera. Give the positions in "
      "millimetres, or the true "
      "distance with --distance",
      distance);
}

/// An encoder that sticks, or a counter that wraps round.
std::optional<std::string> broken_counter(const std::vector<TrolleyStep>& steps) {
  constexpr double kMostUnreportedMm = 600;
  constexpr int kConvincingFruit = 4;
  double unreported_mm = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const TrolleyStep& step = steps[i];
    const double seen_mm = step.seen_mm.value_or(cv::Vec2d())[0];
    unreported_mm = step.reported_mm == 0 ? unreported_mm + seen_mm : 0;
    if (std::abs(unreported_mm) > kMostUnreportedMm)
      return fmt::format(
          "the fruit move while position_mm stays the same, at {}; check the encoder",
          step.position_mm);
    if (i < 2 || i + 1 == steps.size() || std::abs(step.reported_mm) <= kPassGapMm) continue;
    const bool drove_on = step.fruit >= kConvincingFruit &&
                          seen_mm * steps[i - 1].reported_mm > 0 &&
                          seen_mm * steps[i + 1].reported_mm > 0;
    if (drove_on && seen_mm * step.reported_mm < 0) {
      return fmt::format(
          "position_mm jumps from {} to {} while the camera drives on; its counter seems to wrap "
          "round",
          step.position_mm - step.reported_mm, step.position_mm);
    }
  }
  return std::nullopt;
}

/// Without depth, a slip looks like fruit that suddenly hang farther away, and cannot be mended.
std::vector<Doubt> slips_in(const std::vector<Leg>& legs, double usual_ratio) {
  constexpr double kNotableShare = 0.25;
  constexpr double kNotableMm = 200;
  std::vector<Doubt> doubts;
  double lost_mm = 0;
  double since_mm = 0;
  for (const Leg& leg : legs) {
    const double lost = leg.reported_mm - leg.seen[0] / usual_ratio;
    if (lost_mm == 0) since_mm = leg.start_mm;
    lost_mm = std::abs(lost) > kNotableShare * std::abs(leg.reported_mm) ? lost_mm + lost : 0;
    if (std::abs(lost_mm) < kNotableMm) continue;
    // All that follows is out by as much.
    const auto [start, end] = std::minmax(since_mm, legs.back().end_mm);
    doubts.push_back(
        {"", start, end,
         fmt::format("the wheel seems to slip from {:.0f} mm on, so fruit may be in the wrong plot",
                     since_mm)});
    break;
  }
  return doubts;
}

}  // namespace

MotionCheck check_motion(const std::vector<TrolleyStep>& steps,
                         std::optional<double> stated_distance_mm) {
  const bool with_depth = 3 * std::ranges::count_if(steps, &TrolleyStep::with_depth) >
                          std::ranges::count_if(steps, [](const TrolleyStep& step) {
                            return step.seen_mm.has_value();
                          });
  const std::vector<Leg> legs = legs_of(steps, with_depth);
  MotionCheck check{broken_counter(steps)};
  std::vector<double> ratios(legs.size());
  std::ranges::transform(legs, ratios.begin(), &Leg::ratio);
  const double ratio = median(ratios).value_or(1);
  // Fruit that match by chance give ratios all over, and a fault gives the same one each time.
  const auto is_most = [&](const auto& holds) {
    return 4 * std::ranges::count_if(legs, holds) >= 3 * std::ssize(legs);
  };
  const bool steady =
      is_most([&](const Leg& leg) { return std::abs(leg.ratio() / ratio - 1) < 0.4; });
  if (legs.size() > 2 &&
      is_most([](const Leg& leg) { return std::abs(leg.seen[1]) > 2 * std::abs(leg.seen[0]); })) {
    check.fault =
        "the fruit move up or down, and not along the row; check the camera's rotation_deg";
  } else if (!check.fault && legs.size() > 1 && steady) {
    check.fault = contradiction(ratio, with_depth, stated_distance_mm);
  }
  if (with_depth || legs.empty() || check.fault ||
      contradiction(ratio, with_depth, stated_distance_mm))
    return check;
  check.parallax = ratio;
  check.doubts = slips_in(legs, ratio);
  return check;
}

std::optional<std::string> check_poses(const std::vector<double>& ratios) {
  constexpr std::size_t kTellingSteps = 5;
  if (ratios.size() < kTellingSteps) return std::nullopt;
  const double ratio = median(ratios).value_or(1);
  if (ratio < 0) {
    return "the fruit move the other way than the poses say. A pose takes the camera's axes to the "
           "row's, so try its inverse";
  }
  const double distance_mm = kUsualDistanceMm * ratio;
  if (distance_mm > kNearestFruitMm && distance_mm < kFarthestFruitMm) return std::nullopt;
  return "the fruit move by another length than the poses say. Give their translation in "
         "millimetres";
}

}  // namespace lyco
