#include "lyco/tracking/motion_check.h"

#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/tracking/constellation.h"

namespace lyco {
namespace {

constexpr double kCheckedMm = 300;
constexpr std::size_t kLegsJudged = 10;
/// No wheel slips by more than this factor for metres on end.
constexpr double kMostSlip = 1.4;

/// The distance of the frame's near fruit, by their depth.
std::optional<double> measured_distance(const std::vector<View>& constellation) {
  Weighted distances;
  for (const View& view : constellation) {
    if (view.has_depth() && view.sighting.foreground != false) {
      distances.add(1 / view.nearness, view.sighting.box.area());
    }
  }
  return distances.median();
}

}  // namespace

double MotionCheck::Leg::ratio() const {
  constexpr double kLeastMm = 1e-3;
  return std::copysign(cv::norm(seen), seen[0]) /
         (std::abs(reported_mm) < kLeastMm ? kLeastMm : reported_mm);
}

std::optional<double> MotionCheck::distance_mm(const std::string& camera) const {
  if (distances_mm_.empty()) return stated_mm_;
  const auto known = distances_mm_.find(camera);
  return (known == distances_mm_.end() ? distances_mm_.begin() : known)->second;
}

void MotionCheck::add(const SurveyFrame& frame) {
  const Place& here = frame.placement;
  const std::string& camera = frame.camera.name;
  Trail& trail = trails_[{here.row, here.side, camera, here.heading}];
  std::vector<View> constellation = constellation_of(frame, kUsualDistanceMm);
  if (const auto distance = measured_distance(constellation)) distances_mm_[camera] = *distance;
  if (std::ranges::any_of(constellation, &View::has_depth)) {
    std::erase_if(constellation, std::not_fn(&View::has_depth));
    trail.with_depth = true;
  }

  const double step_mm = here.position_mm - trail.last.position_mm;
  const double scale =
      trail.with_depth ? 1 : kUsualDistanceMm / distance_mm(camera).value_or(kUsualDistanceMm);
  const auto move = move_between(trail.constellation, constellation, {step_mm * scale, 0});
  trail.last = here;
  trail.camera = camera;
  trail.constellation = std::move(constellation);
  if (!move) return;
  trail.open.seen += *move;
  trail.open.reported_mm += step_mm;
  // The positions' noise must not close a leg, so they need to go farther.
  if (cv::norm(trail.open.seen) >= kCheckedMm ||
      std::abs(trail.open.reported_mm) >= 3 * kCheckedMm) {
    close_leg(trail);
  }
}

void MotionCheck::close_leg(Trail& trail) {
  trail.legs.push_back(std::exchange(trail.open, {}));
  if (trail.legs.size() > kLegsJudged) trail.legs.pop_front();
  if (trail.legs.size() == kLegsJudged) judge(trail);
  if (trail.with_depth) return;
  Weighted distances;
  for (const Leg& leg : trail.legs) {
    const double distance = kUsualDistanceMm / leg.ratio();
    if (distance > kNearestFruitMm && distance < kFarthestFruitMm) distances.add(distance);
  }
  if (const auto distance = distances.median()) distances_mm_[trail.camera] = *distance;
}

void MotionCheck::finish() const {
  for (const auto& [key, trail] : trails_) {
    if (trail.legs.size() >= 2) judge(trail);
  }
}

void MotionCheck::judge(const Trail& trail) const {
  Weighted ratios;
  for (const Leg& leg : trail.legs) ratios.add(leg.ratio());
  const double ratio = ratios.median().value_or(1);
  // Fruit that match by chance give ratios all over, and a fault gives the same one each time.
  const auto agreeing = std::ranges::count_if(
      trail.legs, [&](const Leg& leg) { return std::abs(leg.ratio() / ratio - 1) < 0.4; });
  const auto upright = std::ranges::count_if(
      trail.legs, [](const Leg& leg) { return std::abs(leg.seen[1]) > 2 * std::abs(leg.seen[0]); });
  const auto is_most = [&](auto count) { return 4 * count >= 3 * std::ssize(trail.legs); };

  std::string fault;
  if (is_most(upright) && trail.legs.size() > 2) {
    fault = "the fruit move up or down, and not along the row; check the camera's rotation_deg";
  } else if (is_most(agreeing)) {
    fault = contradiction(trail, ratio);
  }
  if (fault.empty()) return;
  throw Error("row {}{}, camera \"{}\", up to position {}: the images contradict the positions: {}",
              trail.last.row, trail.last.side.empty() ? "" : ", side " + trail.last.side,
              trail.camera, trail.last.position_mm, fault);
}

std::string MotionCheck::contradiction(const Trail& trail, double ratio) const {
  if (std::abs(ratio) > 1e5) return "the fruit move while position_mm stays the same";
  if (ratio < 0) {
    return "the fruit move the other way. Measure position_mm from one fixed end of the row, set "
           "heading to -1 only where the trolley stands turned round, and check the camera's yaw "
           "and roll";
  }
  if (trail.with_depth) {
    if (ratio < kMostSlip && ratio > 1 / kMostSlip) return "";
    return fmt::format(
        "the fruit move {:.3g} mm for each 1 of position_mm. Give the positions in millimetres, "
        "and check the camera's depth_unit_mm and fx",
        ratio);
  }
  const double distance = kUsualDistanceMm / ratio;
  const auto [nearest, farthest] = stated_mm_ ? std::pair(*stated_mm_ / 2.5, *stated_mm_ * 2.5)
                                              : std::pair(kNearestFruitMm, kFarthestFruitMm);
  if (distance > nearest && distance < farthest) return "";
  return fmt::format(
      "the fruit move as if they were {:.0f} mm from the camera. Give the positions in "
      "millimetres, or the true distance with --distance",
      distance);
}

}  // namespace lyco
