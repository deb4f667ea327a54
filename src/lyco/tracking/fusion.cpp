#include "lyco/tracking/fusion.h"

#include <algorithm>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

/// Relative errors of a radius: above the first a size is doubtful, and above the second unknown.
constexpr double kDoubtfulSize = 0.1;
constexpr double kUnknownSize = 0.25;

/// A view that shows more of the fruit says more of its colour.
void fuse_ripeness(const Track& track, const Grader& grader, CountedFruit& fruit) {
  std::vector<double> votes(grader.classes().size());
  Weighted hues;
  for (const TrackView& view : track.views) {
    const Sighting& sighting = *view.sighting;
    const double area = std::max(sighting.box.area(), 1);
    votes[sighting.class_index] += area * std::max(sighting.score, 0.01F);
    if (sighting.hue_deg) hues.add(*sighting.hue_deg, area);
  }
  fruit.class_index = static_cast<int>(std::ranges::max_element(votes) - votes.begin());
  fruit.hue_deg = hues.median();
  fruit.red_fraction = track.mean_red_fraction();
  if (fruit.red_fraction) fruit.ripe = grader.is_ripe(fruit.class_index, *fruit.red_fraction);
}

void fuse_size(const Track& track, bool by_parallax, CountedFruit& fruit) {
  Weighted diameters;
  double least_error = kUnknownSize;
  for (const TrackView& view : track.views) {
    const Sighting& sighting = *view.sighting;
    if (sighting.relative_error >= kUnknownSize || (!sighting.diameter_mm && !by_parallax))
      continue;
    diameters.add(sighting.diameter_mm.value_or(2 * view.radius_mm), view.weight());
    least_error = std::min<double>(least_error, sighting.relative_error);
  }
  // The views see the same side of the fruit, so more of them hardly lessen the error of the best.
  const double error = std::hypot(least_error, by_parallax ? track.relative_distance_error : 0);
  fruit.diameter_mm = error < kUnknownSize ? diameters.mean_near_median(0.1) : std::nullopt;
  if (fruit.diameter_mm) fruit.diameter_error_mm = error * *fruit.diameter_mm;
}

}  // namespace

CountedFruit fuse(const Track& track, const Grader& grader, bool sized_by_parallax) {
  CountedFruit fruit;
  std::vector<TrackView> views = track.views;
  std::ranges::stable_sort(views, std::greater(), &TrackView::weight);
  for (const TrackView& view : views) fruit.views.push_back({view.frame, view.sighting->box});
  fuse_size(track, sized_by_parallax, fruit);
  fuse_ripeness(track, grader, fruit);

  fruit.quality = views.size() == 1 ? "seen_once" : "ok";
  if (views.front().sighting->relative_error > kDoubtfulSize) fruit.quality = "hidden";
  const bool frames_have_depth = !track.path->viewpoints.front().frame->coarse_depth.empty();
  if (frames_have_depth && std::ranges::none_of(views, [](const TrackView& view) {
        return view.sighting->depth_mm.has_value();
      }))
    fruit.quality = "no_depth";
  return fruit;
}

}  // namespace lyco
