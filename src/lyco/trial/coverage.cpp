#include "lyco/trial/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "lyco/core/statistics.h"
#include "lyco/core/table.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

/// A count is doubtful where a camera saw less of the plot than this.
constexpr double kFullCoverage = 0.95;
/// So it is where a larger share of a camera's frames was left out, since a fruit between leaves
/// shows from few places.
constexpr double kMostLeftOut = 0.25;

double middle_of(const SurveyedFrame* frame) {
  return (frame->start_mm + std::max(frame->start_mm, frame->end_mm)) / 2;
}

bool has_stretch(const SurveyedFrame& frame) { return frame.end_mm > frame.start_mm; }

/// A frame without a name and a stretch only stands for a camera that gave none.
bool was_taken(const SurveyedFrame& frame) {
  return has_stretch(frame) || (!frame.name.empty() && !frame.problem.empty());
}

struct SeenShare {
  double seen_mm = 0;
  double length_mm = 0;

  void add(double seen, double length) {
    seen_mm += seen;
    length_mm += length;
  }
  double value() const { return length_mm > 0 ? round_to(seen_mm / length_mm, 3) : 0; }
};

/// What one camera saw of a plot from one side.
struct CameraShare {
  SeenShare share;
  bool gave_frames = false;
  int frames = 0;
  int left_out = 0;
  std::map<std::string, int> causes;

  /// With `by_place`, the frames of a trolley that waits count as one.
  void add(std::span<const SurveyedFrame* const> within, bool by_place) {
    constexpr double kSamePlaceMm = 10;
    const SurveyedFrame* last = nullptr;
    for (const SurveyedFrame* frame : within) {
      if (by_place && last != nullptr && frame->problem == last->problem &&
          middle_of(frame) - middle_of(last) < kSamePlaceMm)
        continue;
      last = frame;
      ++frames;
      if (frame->problem.empty()) continue;
      ++left_out;
      ++causes[frame->problem];
    }
  }

  /// Where most frames are flawed, the rest are seldom good, whatever they show between them. And
  /// a hand's flawed frames may have no places of their own, so that they leave no gap.
  double value() const {
    if (2 * left_out <= frames) return share.value();
    return std::min(share.value(), round_to(1 - 1.0 * left_out / frames, 3));
  }

  std::string problem(const std::string& camera) const {
    const auto commonest =
        std::ranges::max_element(causes, {}, [](const auto& cause) { return cause.second; });
    const std::string cause = causes.empty() ? "" : fmt::format(" ({})", commonest->first);
    if (!gave_frames) return camera + " gave no frames";
    if (share.value() < kFullCoverage && share.value() == value()) {
      return fmt::format("{} saw {:.0f}% of it{}", camera, std::floor(100 * share.value() + 1e-6),
                         cause);
    }
    if (left_out <= kMostLeftOut * frames) return "";
    return fmt::format("{} of {} frames of {} were left out{}", left_out, frames, camera, cause);
  }
};

/// A camera on one face. `video` is empty on a trolley.
struct Witness {
  std::string camera;
  std::string side;
  std::string video;

  auto operator<=>(const Witness&) const = default;

  std::string words() const {
    if (!video.empty()) return video;
    const std::string who = camera.empty() ? "the camera" : "camera " + camera;
    return side.empty() ? who : fmt::format("{} on side {}", who, side);
  }
};

using CameraShares = std::map<Witness, CameraShare>;

/// The problem of the camera that saw least, among those that have one.
std::string worst_problem(const CameraShares& by_camera) {
  std::string worst;
  double least = 2;
  for (const auto& [witness, one] : by_camera) {
    const std::string problem = one.problem(witness.words());
    if (problem.empty() || one.value() >= least) continue;
    worst = problem;
    least = one.value();
  }
  return worst;
}

}  // namespace

Coverage::Coverage(const std::vector<SurveyedFrame>& frames) {
  for (const SurveyedFrame& frame : frames) {
    Pass& pass = rows_[frame.row][frame.side][frame.camera];
    if (was_taken(frame)) pass.frames.push_back(&frame);
    if (has_stretch(frame)) pass.seen.push_back({frame.start_mm, frame.end_mm});
  }
  for (Face& face : rows_ | std::views::values | std::views::join | std::views::values) {
    for (Pass& pass : std::views::values(face)) {
      std::ranges::stable_sort(pass.frames, {}, middle_of);
      pass.seen = united(std::move(pass.seen));
      std::vector<double> bottoms;
      std::vector<double> tops;
      for (const SurveyedFrame* frame : pass.frames) {
        if (frame->top_mm <= frame->bottom_mm) continue;
        bottoms.push_back(frame->bottom_mm);
        tops.push_back(frame->top_mm);
      }
      if (!tops.empty()) pass.heights = {median(bottoms).value_or(0), median(tops).value_or(0)};
    }
  }
}

std::vector<Coverage::Stretch> Coverage::united(std::vector<Stretch> stretches) {
  std::ranges::sort(stretches, {}, &Stretch::start_mm);
  std::vector<Stretch> apart;
  for (const Stretch& stretch : stretches) {
    if (apart.empty() || stretch.start_mm > apart.back().end_mm) apart.push_back(stretch);
    apart.back().end_mm = std::max(apart.back().end_mm, stretch.end_mm);
  }
  return apart;
}

double Coverage::Pass::length_within(const PlotPart& part) const {
  double length = 0;
  for (auto at = std::ranges::upper_bound(seen, part.start_mm, {}, &Stretch::end_mm);
       at != seen.end() && at->start_mm < part.end_mm; ++at) {
    length += std::min(at->end_mm, part.end_mm) - std::max(at->start_mm, part.start_mm);
  }
  return length;
}

std::span<const SurveyedFrame* const> Coverage::Pass::frames_within(const PlotPart& part) const {
  return {std::ranges::lower_bound(frames, part.start_mm, {}, middle_of),
          std::ranges::upper_bound(frames, part.end_mm, {}, middle_of)};
}

std::optional<double> Coverage::height_share(const Face& face) {
  std::vector<Stretch> heights;
  for (const Pass& pass : std::views::values(face)) {
    if (pass.heights) heights.push_back(*pass.heights);
  }
  if (heights.empty()) return std::nullopt;
  heights = united(std::move(heights));
  SeenShare share{.length_mm = heights.back().end_mm - heights.front().start_mm};
  for (const auto& [bottom_mm, top_mm] : heights) share.add(top_mm - bottom_mm, 0);
  return share.value();
}

PlotPart Coverage::passed(const Row& row, const PlotPart& part) {
  std::vector<double> places;
  for (const Pass& pass : row | std::views::values | std::views::join | std::views::values) {
    const auto frames = pass.frames_within(part);
    if (!frames.empty())
      places.insert(places.end(), {middle_of(frames.front()), middle_of(frames.back())});
  }
  if (places.empty()) return {part.row, 0, 1};
  // It has a length even if the cameras stood still.
  return {part.row, std::ranges::min(places) - 1e-3, std::ranges::max(places) + 1e-3};
}

PlotCoverage Coverage::of(const Plot& plot, const Layout& layout) const {
  const bool has_extent = !layout.plots.empty() && layout.extent != Extent::kNames;
  const bool rows_are_videos = layout.extent != Extent::kStretches;
  PlotCoverage coverage{.has_extent = has_extent};
  SeenShare whole;
  CameraShares by_camera;
  for (const PlotPart& given : plot.parts) {
    const auto row = rows_.find(given.row);
    if (row == rows_.end()) {
      whole.add(0, given.end_mm - given.start_mm);
      coverage.problem = fmt::format("row {} was not surveyed", given.row);
      continue;
    }
    const PlotPart part = has_extent ? given : passed(row->second, given);
    const double length = part.end_mm - part.start_mm;
    double least = length;
    for (const auto& [side, face] : row->second) {
      for (const auto& [camera, pass] : face) {
        const double seen = pass.length_within(part);
        CameraShare& one = by_camera[{camera, side, rows_are_videos ? part.row : ""}];
        one.share.add(seen, length);
        one.add(pass.frames_within(part), has_extent);
        one.gave_frames = one.gave_frames || !pass.frames.empty();
        least = std::min(least, seen);
      }
      if (const std::optional<double> height = height_share(face))
        coverage.height = std::min(coverage.height.value_or(1), *height);
    }
    whole.add(least, length);
  }

  coverage.whole = whole.value();
  for (const auto& [witness, one] : by_camera) {
    const double share = one.value();
    double& of_side = coverage.by_side.try_emplace(witness.side, share).first->second;
    of_side = std::min(of_side, share);
    coverage.whole = std::min(coverage.whole, share);
  }
  if (coverage.problem.empty()) coverage.problem = worst_problem(by_camera);
  return coverage;
}

std::vector<Plot> Coverage::whole_rows() const {
  std::vector<Plot> plots;
  for (const auto& [name, row] : rows_) {
    std::vector<double> ends;
    for (const Pass& pass : row | std::views::values | std::views::join | std::views::values) {
      if (!pass.frames.empty())
        ends.insert(ends.end(), {middle_of(pass.frames.front()), middle_of(pass.frames.back())});
      if (!pass.seen.empty())
        ends.insert(ends.end(), {pass.seen.front().start_mm, pass.seen.back().end_mm});
    }
    if (ends.empty()) ends.push_back(0);
    plots.push_back({name, {{name, std::ranges::min(ends), std::ranges::max(ends)}}});
  }
  std::ranges::sort(plots, natural_less, &Plot::name);
  return plots;
}

}  // namespace lyco
