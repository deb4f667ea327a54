#include "lyco/tracking/anchors.h"

#include <map>

#include "lyco/core/statistics.h"
#include "lyco/tracking/odometer.h"

namespace lyco {
namespace {

constexpr double kLegMm = 1000;
constexpr double kCameraScaleError = 0.015;

/// One camera's viewpoints along about a metre.
struct Leg {
  std::vector<int> viewpoints;
  double start_mm = 0;
  double correction_sum = 0;

  double count() const { return static_cast<double>(viewpoints.size()); }
  double correction() const { return correction_sum / count(); }
};

struct Pass {
  std::vector<Leg> legs;
  Weighted changes;  ///< Of the correction, from one viewpoint to the next.
};

std::vector<Pass> passes_of(const std::deque<Viewpoint>& viewpoints) {
  std::vector<Pass> passes;
  std::map<int, std::pair<std::size_t, const Viewpoint*>> latest;  // By camera.
  for (int index = 0; const Viewpoint& here : viewpoints) {
    auto& [pass, last] = latest[here.camera];
    if (last == nullptr || std::abs(here.reported[0] - last->reported[0]) > kPassGapMm) {
      pass = passes.size();
      passes.emplace_back();
    } else if (here.reported != last->reported) {
      passes[pass].changes.add(std::abs(here.correction[0] - last->correction[0]));
    }
    last = &here;
    std::vector<Leg>& legs = passes[pass].legs;
    if (legs.empty() || std::abs(here.reported[0] - legs.back().start_mm) >= kLegMm) {
      legs.push_back({.start_mm = here.reported[0]});
    }
    legs.back().viewpoints.push_back(index++);
    legs.back().correction_sum += here.correction[0];
  }
  return passes;
}

}  // namespace

Anchors anchor_to_row(const FaceMap& map) {
  Anchors anchors;
  for (const Viewpoint& viewpoint : map.viewpoints())
    anchors.lead_mm.push_back(viewpoint.correction[0]);
  if (std::ranges::none_of(map.views(), &View::has_depth)) return anchors;

  for (Pass& pass : passes_of(map.viewpoints())) {
    const double jitter = pass.changes.median().value_or(0);
    const auto slipped = [&](const Leg& from, const Leg& to, double way_mm) {
      return std::abs(to.correction() - from.correction()) >
             kCameraScaleError * way_mm + 3 * jitter * std::sqrt(1 / from.count() + 1 / to.count());
    };
    const auto [low, high] = std::ranges::minmax_element(pass.legs, {}, &Leg::start_mm);
    const bool slipped_throughout = slipped(*low, *high, high->start_mm - low->start_mm);

    const Leg* last = &pass.legs.front();
    double lead = last->correction();
    for (const Leg& leg : pass.legs) {
      if (!slipped_throughout && !slipped(*last, leg, kLegMm)) {
        lead += leg.correction() - last->correction();
      }
      for (const int viewpoint : leg.viewpoints) anchors.lead_mm[viewpoint] = lead;
      anchors.slip_mm = std::max(anchors.slip_mm, std::abs(leg.correction() - lead));
      last = &leg;
    }
  }
  return anchors;
}

}  // namespace lyco
