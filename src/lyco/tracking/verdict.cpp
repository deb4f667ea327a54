#include "lyco/tracking/verdict.h"

#include <array>
#include <set>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

/// Without a cut-off, the near row ends at this many times its usual distance.
constexpr double kRowDepth = 1.7;
constexpr double kStandpointMm = 15;
/// Of the misses that depth cannot explain away, since there is none.
constexpr double kUnhiddenShare = 0.75;

// Log odds that an identity is a near fruit, rounded from fits to simulated rows.
constexpr double kClearView = 2.2;
constexpr double kConfirmation = 1.2;    ///< For each further standpoint.
constexpr double kLeastConfirming = -1;  ///< A view that has less confirms nothing.
constexpr double kUneven = 2;
constexpr double kWithoutDepth = 0.5;

/// Nothing up to a ratio of `from`, and then `slope` for each factor of e.
double ramp(double ratio, double from, double slope) {
  return ratio > from ? slope * std::log(ratio / from) : 0;
}

double along_row(const Viewpoint& viewpoint) {
  return viewpoint.row_from_camera.translation()[0] + viewpoint.correction[0];
}

}  // namespace

const char* verdict_name(Verdict verdict) {
  constexpr std::array kNames{"counted", "behind", "unconfirmed", "repeat"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

Judge::Standpoint Judge::standpoint_of(const Viewpoint& viewpoint) {
  return {viewpoint.camera, std::lround(along_row(viewpoint) / kStandpointMm)};
}

Judge::Judge(const FaceMap& map, const std::vector<Identity>& identities) : map_(&map) {
  Weighted distances;
  Weighted sizes;
  Weighted contrasts;
  Weighted scores;
  for (const Identity& identity : identities) {
    const Sighting& best = map.views()[identity.views.front()].sighting;
    if (best.foreground == false) continue;
    const double weight = best.box.area() * static_cast<double>(identity.views.size());
    distances.add(identity.track->distance(), weight);
    sizes.add(identity.track->radius() / identity.track->distance(), weight);
    for (const int view : identity.views) {
      contrasts.add(map.views()[view].sighting.contrast, weight);
      scores.add(map.views()[view].sighting.score, weight);
    }
  }
  near_distance_mm_ = distances.median();
  usual_size_ = sizes.median().value_or(0);
  usual_contrast_ = contrasts.median().value_or(0);
  usual_score_ = scores.median().value_or(0);

  std::set<Standpoint> known;
  for (const Viewpoint& viewpoint : map.viewpoints()) {
    if (known.insert(standpoint_of(viewpoint)).second)
      standpoints_.emplace(along_row(viewpoint), &viewpoint);
  }
}

/// The rig's, as a distance from the plane.
std::optional<double> Judge::cut_off_mm(const Identity& identity) const {
  const Viewpoint& viewpoint = map_->viewpoint_of(identity.views.front());
  const Camera& camera = map_->cameras()[viewpoint.camera];
  if (!camera.foreground_mm || !lens_of(camera)) return {};
  return *camera.foreground_mm +
         map_->plane().distance_of(viewpoint.row_from_camera.translation()[1]);
}

bool Judge::is_behind(const Identity& identity) const {
  double near = 0;
  for (const int index : identity.views) {
    const View& view = map_->views()[index];
    if (view.sighting.foreground)
      near += *view.sighting.foreground ? view.weight() : -view.weight();
  }
  if (near != 0) return near < 0;
  const double distance = identity.track->distance();
  return distance > cut_off_mm(identity).value_or(kRowDepth * near_distance_mm_.value_or(distance));
}

/// The standpoints from which it was in plain view, and was not found.
int Judge::count_misses(const Identity& identity) const {
  const Track& track = *identity.track;
  std::set<Standpoint> found;
  for (const int view : identity.views) found.insert(standpoint_of(map_->viewpoint_of(view)));
  const cv::Vec2d place = track.place();
  const cv::Vec3d centre(place[0], map_->plane().y_at(track.distance()), place[1]);
  const double reach = 2 * track.distance();
  return static_cast<int>(std::count_if(standpoints_.lower_bound(place[0] - reach),
                                        standpoints_.upper_bound(place[0] + reach),
                                        [&](const auto& entry) {
                                          return entry.second->shows(centre, track.radius()) &&
                                                 !found.contains(standpoint_of(*entry.second));
                                        }));
}

/// Where depth does not vouch for a view: a small one may be far, and a weak one a leaf.
double Judge::doubt_of_looks(const View& view) const {
  const Sighting& sighting = view.sighting;
  const double span = Box::of(sighting.box).long_side() / (2 * sighting.radius_px) * view.size;
  return kWithoutDepth + std::min(ramp(usual_size_ / span, 1.35, 5), 2.8) +
         ramp(usual_score_ / std::max(sighting.score, 0.05F), 1, 1.25);
}

double Judge::evidence_for(const Identity& identity) const {
  constexpr double kContrastNoise = 0.01;
  const Track& track = *identity.track;
  const bool parallax_decides = cut_off_mm(identity) && track.views().size() >= 4;
  const double doubt_of_distance =
      parallax_decides
          ? 0
          : ramp(track.distance() / near_distance_mm_.value_or(track.distance()), 1.22, 14);

  double credit = 0;
  std::set<Standpoint> confirming;
  for (const int index : identity.views) {
    const View& view = map_->views()[index];
    const Sighting& sighting = view.sighting;
    const bool vouched = (view.has_depth() || sighting.foreground == true) && !sighting.is_uneven;
    const double faintness =
        (usual_contrast_ + kContrastNoise) / (sighting.contrast + kContrastNoise);
    const double own = kClearView - std::min(ramp(faintness, 2.55, 5), 5.0) -
                       (sighting.is_uneven ? kUneven : 0) - (vouched ? 0 : doubt_of_distance);
    if (own > kLeastConfirming) confirming.insert(standpoint_of(map_->viewpoint_of(index)));
    credit += vouched ? own : own - doubt_of_looks(view);
  }
  const auto confirmations = static_cast<double>(std::max<std::size_t>(confirming.size(), 1) - 1);
  const bool has_depth = !map_->viewpoint_of(identity.views.front()).coarse_depth.empty();
  // A fruit that is hard to find is missed again and again, so the first misses tell most.
  const double misses = count_misses(identity) * (has_depth ? 1 : kUnhiddenShare);
  return credit / static_cast<double>(identity.views.size()) + kConfirmation * confirmations -
         1.2 * std::log1p(misses) - 0.1 * misses;
}

Verdict Judge::verdict_on(const Identity& identity) const {
  if (is_behind(identity)) return Verdict::kBehind;
  return evidence_for(identity) > 0 ? Verdict::kCounted : Verdict::kUnconfirmed;
}

}  // namespace lyco
