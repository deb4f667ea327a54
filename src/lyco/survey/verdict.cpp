#include "lyco/survey/verdict.h"

#include <array>
#include <set>

#include "lyco/survey/weighted.h"

namespace lyco {
namespace {

/// Without a cut-off, the near row ends at this many times its usual distance.
constexpr double kRowDepth = 1.7;

}  // namespace

const char* verdict_name(Verdict verdict) {
  constexpr std::array kNames{"counted", "behind", "unconfirmed", "repeat"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

Judge::Judge(const FaceMap& map, const std::vector<Identity>& identities) : map_(&map) {
  Weighted distances;
  for (const Identity& identity : identities) {
    const Sighting& best = map.views()[identity.views.front()].sighting;
    if (best.foreground == false) continue;
    distances.add(identity.track->distance(), best.box.area());
  }
  near_distance_mm_ = distances.median();
  for (int index = 0; const Viewpoint& viewpoint : map.viewpoints()) {
    viewpoints_along_row_.emplace(
        viewpoint.row_from_camera.translation()[0] + viewpoint.correction[0], index++);
  }
}

bool Judge::is_behind(const Identity& identity) const {
  double near = 0;
  for (const int index : identity.views) {
    const View& view = map_->views()[index];
    if (view.sighting.foreground)
      near += *view.sighting.foreground ? view.weight() : -view.weight();
  }
  if (near != 0) return near < 0;

  const Viewpoint& viewpoint = map_->viewpoints()[map_->views()[identity.views.front()].viewpoint];
  const Camera& camera = map_->cameras()[viewpoint.camera];
  const double setback = map_->plane().distance_of(viewpoint.row_from_camera.translation()[1]);
  const double distance = identity.track->distance();
  if (camera.foreground_mm && camera.intrinsics) return distance - setback > *camera.foreground_mm;
  return distance > kRowDepth * near_distance_mm_.value_or(distance);
}

int Judge::count_misses(const Identity& identity) const {
  const Track& track = *identity.track;
  std::set<int> seen;
  for (const int view : identity.views) seen.insert(map_->views()[view].viewpoint);
  const cv::Vec2d place = track.place();
  const cv::Vec3d centre(place[0], map_->plane().y_at(track.distance()), place[1]);
  const double reach = 2 * track.distance();
  int misses = 0;
  for (auto entry = viewpoints_along_row_.lower_bound(place[0] - reach);
       entry != viewpoints_along_row_.end() && entry->first < place[0] + reach; ++entry) {
    misses += static_cast<int>(map_->viewpoints()[entry->second].shows(centre, track.radius()) &&
                               !seen.contains(entry->second));
  }
  return misses;
}

Verdict Judge::verdict_on(const Identity& identity) const {
  if (is_behind(identity)) return Verdict::kBehind;
  const auto hits = std::ssize(identity.views);
  const int misses = count_misses(identity);
  const bool confirmed = hits == 1 ? misses == 0 : misses < 4 * hits;
  return confirmed ? Verdict::kCounted : Verdict::kUnconfirmed;
}

}  // namespace lyco
