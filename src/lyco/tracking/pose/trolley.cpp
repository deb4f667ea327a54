#include "lyco/tracking/pose/trolley.h"

#include <fmt/format.h>

#include <algorithm>

#include "lyco/core/statistics.h"
#include "lyco/tracking/pose/fruit_flow.h"
#include "lyco/tracking/pose/motion_check.h"

namespace lyco {
namespace {

constexpr double kSwayRad = 0.25 * kDegree;

Path path_for(const Drive& drive, const Camera& camera) {
  const Place& place = drive.front()->place;
  return {place.row, place.side, facing_at(place, camera), camera,
          lens_of(camera).value_or(typical_lens(drive.front()->size))};
}

std::vector<TrolleyStep> steps_of(const Drive& drive, const Path& path) {
  std::vector<TrolleyStep> steps;
  std::vector<Ray> before;
  double parallax =
      1;  // How far the fruit seem to move without depth, for each reported millimetre.
  for (const TrackedFrame* frame : drive) {
    TrolleyStep step{frame->place.position_mm,
                     steps.empty() ? 0 : frame->place.position_mm - steps.back().position_mm};
    std::vector<Ray> after = constellation_of(*frame, path);
    if (const auto flow = flow_between(before, after, step.reported_mm * parallax)) {
      step.seen_mm = flow->move_mm;
      step.with_depth = flow->with_depth;
      step.fruit = static_cast<int>(flow->pairs.size());
      if (!flow->with_depth && std::abs(step.reported_mm) > 10)
        parallax += 0.1 * (std::clamp(flow->move_mm[0] / step.reported_mm, 0.2, 4.0) - parallax);
    }
    before = std::move(after);
    steps.push_back(step);
  }
  return steps;
}

/// Joins what the wheel and the fruit say of each step, by their errors.
class StepFilter {
 public:
  StepFilter(const std::vector<TrolleyStep>& steps, double parallax) : parallax_(parallax) {
    std::vector<double> excess;
    for (const TrolleyStep& step : steps) {
      if (step.seen_mm)
        excess.push_back(square(seen(step) - step.reported_mm) / kMedianOfSquares -
                         seen_variance(step));
    }
    reported_variance_ = std::max(median(std::move(excess)).value_or(square(15)), square(3));
  }

  /// The step's length, and its standard error.
  std::pair<double, double> operator()(const TrolleyStep& step) const {
    constexpr int kConvincingFruit = 4;
    const double reported_variance = reported_variance_ + square(0.03 * step.reported_mm);
    const std::pair reported(step.reported_mm,
                             std::sqrt(reported_variance + square(0.08 * step.reported_mm)));
    if (!step.seen_mm) return reported;
    const double variance = seen_variance(step);
    const double apart = seen(step) - step.reported_mm;
    if (square(apart) > 9 * (variance + reported_variance)) {
      return step.fruit >= kConvincingFruit
                 ? std::pair(seen(step), 2 * std::sqrt(variance))
                 : std::pair(step.reported_mm,
                             reported.second + std::min(std::abs(apart) / 3, 40.0));
    }
    const double share = reported_variance / (reported_variance + variance);
    return {step.reported_mm + share * apart, 1.5 * std::sqrt(share * variance)};
  }

 private:
  static constexpr double kMedianOfSquares = 0.455;  ///< Of a normal variable, over its variance.

  double seen(const TrolleyStep& step) const {
    return step.seen_mm.value_or(cv::Vec2d())[0] / (step.with_depth ? 1 : parallax_);
  }
  double seen_variance(const TrolleyStep& step) const {
    return square(2.5) + square((step.with_depth ? 0.01 : 0.08) * seen(step));
  }

  double parallax_;
  double reported_variance_ = 0;
};

}  // namespace

int facing_at(const Place& place, const Camera& camera) {
  if (!place.pose) return facing(camera, place.heading);
  return row_from_camera(camera, place).rotation()(1, 2) > 0 ? 1 : -1;
}

void order_drive(Drive& drive) {
  if (std::ranges::all_of(drive,
                          [](const TrackedFrame* frame) { return frame->time_s.has_value(); }))
    std::ranges::stable_sort(drive, {}, &TrackedFrame::time_s);
  const auto position = [](const TrackedFrame* frame) { return frame->place.position_mm; };
  const auto way_mm = [&](const Drive& frames) {
    std::vector<double> steps;
    for (std::size_t i = 1; i < frames.size(); ++i)
      steps.push_back(std::abs(position(frames[i]) - position(frames[i - 1])));
    return median(std::move(steps)).value_or(0);
  };
  // In a shuffled list, most steps span a good part of the row.
  const auto [low, high] = std::ranges::minmax(drive, {}, position);
  const double extent_mm = position(high) - position(low);
  if (way_mm(drive) > std::max(0.15, 2.5 / static_cast<double>(drive.size())) * extent_mm)
    std::ranges::stable_sort(drive, {}, position);
}

double heading_votes(const Drive& drive, const Camera& camera) {
  double votes = 0;
  for (const TrolleyStep& step : steps_of(drive, path_for(drive, camera))) {
    if (step.seen_mm && step.reported_mm != 0)
      votes += std::copysign(1, (*step.seen_mm)[0] * step.reported_mm);
  }
  return votes;
}

TrolleyPaths trolley_paths(const Drive& drive, const Camera& camera,
                           std::optional<double> stated_distance_mm) {
  const Path pattern = path_for(drive, camera);
  const std::vector<TrolleyStep> steps = steps_of(drive, pattern);
  MotionCheck check = check_motion(steps, stated_distance_mm);
  TrolleyPaths paths{.fault = check.fault, .doubts = std::move(check.doubts)};
  for (Doubt& doubt : paths.doubts) doubt.row = pattern.row;
  if (check.parallax) paths.fruit_distance_mm = kUsualDistanceMm / *check.parallax;

  const StepFilter filter(steps, check.parallax.value_or(1));
  for (std::size_t i = 0; i < drive.size(); ++i) {
    const cv::Affine3d pose = row_from_camera(camera, drive[i]->place);
    if (i == 0 || std::abs(steps[i].reported_mm) > kPassGapMm) paths.passes.push_back(pattern);
    std::vector<Viewpoint>& viewpoints = paths.passes.back().viewpoints;
    const auto [step_mm, error_mm] = filter(steps[i]);
    const double sideways_mm = 1.5 + 0.01 * std::abs(step_mm);
    const cv::Vec3d odometry = viewpoints.empty()
                                   ? pose.translation()
                                   : viewpoints.back().odometry_mm + cv::Vec3d(step_mm, 0, 0);
    viewpoints.push_back(
        {drive[i], pose, odometry, {kSwayRad, {error_mm, sideways_mm, sideways_mm}}});
  }
  return paths;
}

TrolleyPaths robot_paths(const Drive& drive, const Camera& camera) {
  constexpr double kTellingMm = 15;
  Path path = path_for(drive, camera);
  std::vector<double> ratios;
  std::vector<Ray> before;
  for (const TrackedFrame* frame : drive) {
    const cv::Affine3d pose = row_from_camera(camera, frame->place);
    const cv::Vec3d move = path.viewpoints.empty()
                               ? cv::Vec3d()
                               : pose.translation() - path.viewpoints.back().odometry_mm;
    path.viewpoints.push_back({frame, pose, pose.translation(), {kSwayRad, cv::Vec3d::all(2)}});
    std::vector<Ray> after = constellation_of(*frame, path);
    const auto flow = flow_between(std::exchange(before, after), after, move[0]);
    if (!flow || cv::norm(flow->move_mm) < kTellingMm) continue;
    ratios.push_back(flow->move_mm.dot({move[0], move[2]}) / flow->move_mm.dot(flow->move_mm));
  }
  return {{std::move(path)}, check_poses(ratios)};
}

}  // namespace lyco
