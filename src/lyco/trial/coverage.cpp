#include "lyco/trial/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "lyco/core/table.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

struct Share {
  double seen_mm = 0;
  double length_mm = 0;

  /// Adds a part of `length` of which `cameras` saw `seen` between them.
  void add(double seen, std::size_t cameras, double length) {
    if (cameras > 0) seen_mm += seen / static_cast<double>(cameras);
    length_mm += length;
  }
  double value() const { return length_mm > 0 ? round_to(seen_mm / length_mm, 3) : 0; }
};

}  // namespace

Coverage::Coverage(const std::vector<SurveyedFrame>& frames) {
  std::vector<const SurveyedFrame*> in_order;
  in_order.reserve(frames.size());
  for (const SurveyedFrame& frame : frames) in_order.push_back(&frame);
  std::ranges::sort(in_order, {}, &SurveyedFrame::start_mm);
  for (const SurveyedFrame* frame : in_order) {
    Stretches& stretches = rows_[frame->row][frame->side][frame->camera];
    if (frame->end_mm <= frame->start_mm) continue;
    if (stretches.empty() || frame->start_mm > stretches.back().end_mm) {
      stretches.push_back({frame->start_mm, frame->end_mm});
    }
    stretches.back().end_mm = std::max(stretches.back().end_mm, frame->end_mm);
  }
}

double Coverage::length_within(const Stretches& stretches, const PlotPart& part) {
  double length = 0;
  for (auto at = std::ranges::upper_bound(stretches, part.start_mm, {}, &Stretch::end_mm);
       at != stretches.end() && at->start_mm < part.end_mm; ++at) {
    length += std::min(at->end_mm, part.end_mm) - std::max(at->start_mm, part.start_mm);
  }
  return length;
}

PlotCoverage Coverage::of(const Plot& plot) const {
  Share whole;
  std::map<std::string, Share> by_side;
  std::map<std::pair<std::string, std::string>, Share> by_camera;
  for (const PlotPart& part : plot.parts) {
    const double length = part.end_mm - part.start_mm;
    double seen_by_all = 0;
    std::size_t facing = 0;
    static const std::map<std::string, ByCamera> unseen;
    for (const auto& [side, cameras] : rows_.contains(part.row) ? rows_.at(part.row) : unseen) {
      double seen_on_side = 0;
      for (const auto& [camera, stretches] : cameras) {
        const double seen = length_within(stretches, part);
        by_camera[{camera, side}].add(seen, 1, length);
        seen_on_side += seen;
      }
      by_side[side].add(seen_on_side, cameras.size(), length);
      seen_by_all += seen_on_side;
      facing += cameras.size();
    }
    whole.add(seen_by_all, facing, length);
  }

  PlotCoverage coverage{.whole = whole.value()};
  for (const auto& [side, share] : by_side) coverage.by_side[side] = share.value();
  for (const auto& [names, share] : by_camera) {
    if (!coverage.worst_camera.empty() && share.value() >= coverage.worst) continue;
    const auto& [camera, side] = names;
    coverage.worst_camera =
        fmt::format("camera {}{}{}", camera, side.empty() ? "" : " on side ", side);
    coverage.worst = share.value();
  }
  return coverage;
}

std::vector<Plot> Coverage::whole_rows() const {
  std::vector<Plot> plots;
  for (const auto& [row, sides] : rows_) {
    std::vector<double> ends;
    for (const ByCamera& cameras : std::views::values(sides)) {
      for (const Stretches& stretches : std::views::values(cameras)) {
        if (stretches.empty()) continue;
        ends.insert(ends.end(), {stretches.front().start_mm, stretches.back().end_mm});
      }
    }
    if (ends.empty()) ends.push_back(0);
    plots.push_back({row, {{row, std::ranges::min(ends), std::ranges::max(ends)}}});
  }
  std::ranges::sort(plots, natural_less, &Plot::name);
  return plots;
}

}  // namespace lyco
