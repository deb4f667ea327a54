#include "lyco/tracking/fusion.h"

#include <algorithm>
#include <array>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

/// Relative errors of a radius: above the first a size is doubtful, and above the second unknown.
constexpr double kDoubtfulSize = 0.1;
constexpr double kUnknownSize = 0.25;

/// A view that shows more of the fruit says more of its colour.
void fuse_ripeness(const std::vector<const View*>& views, const Grader& grader,
                   CountedFruit& fruit) {
  std::vector<double> votes(grader.classes().size());
  double red = 0;
  double coloured = 0;
  for (const View* view : views) {
    const Sighting& sighting = view->sighting;
    const double area = std::max(sighting.box.area(), 1);
    votes[sighting.class_index] += area * std::max(sighting.score, 0.01F);
    if (!sighting.red_fraction) continue;
    red += area * *sighting.red_fraction;
    coloured += area;
  }
  fruit.class_index = static_cast<int>(std::ranges::max_element(votes) - votes.begin());
  if (coloured == 0) return;
  const auto red_fraction = static_cast<float>(red / coloured);
  fruit.red_fraction = red_fraction;
  fruit.stage = usda_stage(red_fraction);
  fruit.ripe = grader.is_ripe(fruit.class_index, red_fraction);
}

}  // namespace

const char* usda_stage(float red_fraction) {
  // The standard's shares of the surface that have turned, and a margin for stray pixels.
  constexpr std::array<std::pair<float, const char*>, 5> kStages{{{0.02F, "green"},
                                                                  {0.1F, "breaker"},
                                                                  {0.3F, "turning"},
                                                                  {0.6F, "pink"},
                                                                  {0.9F, "light_red"}}};
  for (const auto& [most, name] : kStages) {
    if (red_fraction <= most) return name;
  }
  return "red";
}

CountedFruit fuse(const Identity& identity, const FaceMap& map, const Grader& grader) {
  CountedFruit fruit;
  std::vector<const View*> views;
  Weighted diameters;
  for (const int index : identity.views) {
    const View& view = map.views()[index];
    const Sighting& sighting = view.sighting;
    views.push_back(&view);
    fruit.views.push_back({map.viewpoint_of(index).frame, sighting.box});
    if (sighting.diameter_mm && sighting.relative_error < kUnknownSize) {
      diameters.add(*sighting.diameter_mm, view.weight());
    }
  }
  fruit.diameter_mm = diameters.mean_near_median(0.1);
  fuse_ripeness(views, grader, fruit);

  fruit.quality = "ok";
  if (views.size() == 1) fruit.quality = "seen_once";
  if (views.front()->sighting.relative_error > kDoubtfulSize) fruit.quality = "hidden";
  const bool frame_has_depth = !map.viewpoints()[views.front()->viewpoint].coarse_depth.empty();
  if (frame_has_depth && std::ranges::none_of(views, &View::has_depth)) fruit.quality = "no_depth";
  return fruit;
}

}  // namespace lyco
