#include "lyco/tracking/constellation.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <opencv2/core.hpp>

namespace lyco {
namespace {

constexpr std::size_t kMostFruit = 12;

/// The move that would make two sightings one fruit.
struct Vote {
  std::size_t view = 0;
  cv::Vec2d move;
  double radius_mm = 0;
  bool with_depth = false;

  bool supports(const cv::Vec2d& other) const {
    // At a guessed distance the direction of a move is right, and its length only roughly.
    const double length = std::max(cv::norm(other), 1e-9);
    const cv::Vec2d off = move - other;
    const double along = std::abs(off.dot(other)) / length;
    const double across = std::sqrt(std::max(off.dot(off) - along * along, 0.0));
    return across < 0.3 * radius_mm && along < 0.3 * radius_mm + (with_depth ? 0.03 : 0.2) * length;
  }
};

bool look_alike(const View& a, const View& b) {
  const auto& [red, other_red] = std::tie(a.sighting.red_fraction, b.sighting.red_fraction);
  if (red && other_red && std::abs(*red - *other_red) > 0.3) return false;
  if (a.has_depth() && b.has_depth() && std::abs(a.nearness / b.nearness - 1) > 0.1) return false;
  return std::abs(std::log(a.size / b.size)) < 0.15;
}

}  // namespace

std::vector<View> constellation_of(const SurveyFrame& frame, double distance_mm) {
  const double y_mm = frame.placement.heading * frame.camera.position_mm[1];
  std::vector<View> views =
      views_of(frame, {y_mm, facing(frame.camera, frame.placement.heading)}, distance_mm);
  std::ranges::stable_sort(views, std::greater(),
                           [](const View& view) { return view.sighting.box.area(); });
  views.resize(std::min(views.size(), kMostFruit));
  for (View& view : views) view.origin -= frame.place();
  return views;
}

std::optional<cv::Vec2d> move_between(const std::vector<View>& before,
                                      const std::vector<View>& after, const cv::Vec2d& expected) {
  std::vector<Vote> votes;
  for (std::size_t i = 0; i < after.size(); ++i) {
    for (const View& earlier : before) {
      if (!look_alike(earlier, after[i])) continue;
      votes.push_back({i, earlier.place() - after[i].place(), earlier.size / earlier.nearness,
                       earlier.has_depth() && after[i].has_depth()});
    }
  }

  // Near fruit count for more, so that the row behind does not set the pace.
  struct Candidate {
    double weight = 0;
    cv::Vec2d move;
  };
  std::vector<Candidate> candidates;
  double most = 0;
  for (const Vote& vote : votes) {
    std::bitset<kMostFruit> agreeing;
    Candidate sum;
    for (const Vote& other : votes) {
      if (agreeing[other.view] || !other.supports(vote.move)) continue;
      agreeing.set(other.view);
      const double weight = after[other.view].size * after[other.view].size;
      sum = {sum.weight + weight, sum.move + other.move * weight};
    }
    if (agreeing.count() < 2 || 4 * agreeing.count() < std::min(before.size(), after.size()))
      continue;
    candidates.push_back({sum.weight, sum.move / sum.weight});
    most = std::max(most, sum.weight);
  }
  std::erase_if(candidates, [&](const Candidate& one) { return one.weight < 0.6 * most; });
  if (candidates.empty()) return {};
  return std::ranges::min(candidates, {},
                          [&](const Candidate& one) { return cv::norm(one.move - expected); })
      .move;
}

void find_heading(std::vector<SurveyFrame>& frames) {
  std::map<std::string, std::pair<double, std::vector<View>>> last;  // By camera.
  double agreement = 0;
  for (const SurveyFrame& frame : frames) {
    auto& [position_mm, constellation] = last[frame.camera.name];
    const double step_mm = frame.placement.position_mm - position_mm;
    const auto before = std::exchange(constellation, constellation_of(frame, kUsualDistanceMm));
    position_mm = frame.placement.position_mm;
    const auto move = move_between(before, constellation, {step_mm, 0});
    if (move && step_mm != 0) agreement += std::copysign(1, (*move)[0] * step_mm);
  }
  if (agreement >= 0) return;
  for (SurveyFrame& frame : frames) frame.placement.heading *= -1;
}

}  // namespace lyco
