#include "lyco/tracking/identities.h"

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>
#include <set>

namespace lyco {
namespace {

// Distances between centres, in radii. Fruit that touch are two radii apart.
constexpr double kOneFruitSeenTwice = 0.7;  ///< Even if pictures show both.
constexpr double kOneFruitLost = 1.3;       ///< If hardly any picture shows both.

constexpr double kSearchMm = 400;

struct Forming {
  Identity identity;
  std::set<int> viewpoints;
};

double weight_of(const Track& track, const FaceMap& map) {
  double sum = 0;
  for (const int view : track.views()) sum += map.views()[view].weight();
  return sum;
}

/// The weaker track is slid along its own line of sight, as far as its distance is in doubt.
double radii_apart(const Track& stronger, const Track& weaker, const FaceMap& map) {
  const cv::Vec2d origin = map.views()[weaker.views()[weaker.views().size() / 2]].origin;
  const double gap = stronger.distance() - weaker.distance();
  const double doubt = 2 * std::hypot(stronger.distance_error(), weaker.distance_error());
  const double slide = std::clamp(gap, -doubt, doubt);
  const cv::Vec2d place = origin + (weaker.place() - origin) * (1 + slide / weaker.distance());
  return std::hypot(cv::norm(place - stronger.place()), gap - slide) / stronger.radius();
}

bool seen_apart(const Forming& forming, const Track& track, const FaceMap& map) {
  const auto together = std::ranges::count_if(track.views(), [&](int view) {
    return forming.viewpoints.contains(map.views()[view].viewpoint);
  });
  return 4 * together > std::min(std::ssize(track.views()), std::ssize(forming.viewpoints));
}

Identity sort_views(Identity identity, const FaceMap& map) {
  std::vector<int> all = std::exchange(identity.views, {});
  std::ranges::stable_sort(all, std::greater(),
                           [&](int view) { return map.views()[view].weight(); });
  std::set<int> viewpoints;
  for (const int view : all) {
    const bool is_first = viewpoints.insert(map.views()[view].viewpoint).second;
    (is_first ? identity.views : identity.repeats).push_back(view);
  }
  return identity;
}

}  // namespace

std::vector<Identity> join_tracks(const FaceMap& map) {
  std::vector<std::pair<double, const Track*>> by_weight;
  for (const Track& track : map.tracks()) by_weight.emplace_back(weight_of(track, map), &track);
  std::ranges::stable_sort(by_weight, std::greater(), &std::pair<double, const Track*>::first);

  std::multimap<double, Forming> along_row;
  for (const auto& [weight, track] : by_weight) {
    const double x_mm = track->place()[0];
    Forming* home = nullptr;
    double least = kOneFruitLost;
    for (auto entry = along_row.lower_bound(x_mm - kSearchMm);
         entry != along_row.end() && entry->first < x_mm + kSearchMm; ++entry) {
      Forming& forming = entry->second;
      const double apart = radii_apart(*forming.identity.track, *track, map);
      if (apart >= least || (apart > kOneFruitSeenTwice && seen_apart(forming, *track, map)))
        continue;
      home = &forming;
      least = apart;
    }
    if (home == nullptr) home = &along_row.emplace(x_mm, Forming{{track}})->second;
    for (const int view : track->views()) {
      home->identity.views.push_back(view);
      home->viewpoints.insert(map.views()[view].viewpoint);
    }
  }

  std::vector<Identity> identities;
  identities.reserve(along_row.size());
  for (auto& [x_mm, forming] : along_row) {
    identities.push_back(sort_views(std::move(forming.identity), map));
  }
  return identities;
}

}  // namespace lyco
