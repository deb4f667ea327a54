#include "lyco/tracking/track.h"

#include <algorithm>
#include <map>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

// Distances between centres, in radii. Fruit that touch are two radii apart.
constexpr double kOneFruitSeenTwice = 0.7;  ///< Even if pictures show both.
constexpr double kOneFruitLost = 1.3;       ///< If hardly any picture shows both.
constexpr double kJoinReachMm = 300;

/// In the stronger's radii, less what the doubt about their distances from the camera explains.
double radii_apart(const Track& stronger, const Track& weaker) {
  const cv::Vec3d apart = weaker.centre_mm - stronger.centre_mm;
  const double radius = stronger.radius_mm;
  if (apart.dot(apart) >
      square(kOneFruitLost) *
          (square(radius) + 2 * cv::trace(stronger.covariance + weaker.covariance)))
    return kOneFruitLost;
  const cv::Matx33d spread =
      cv::Matx33d::eye() * square(radius) + 2 * (stronger.covariance + weaker.covariance);
  return std::sqrt(apart.dot(spread.inv() * apart));
}

bool seen_apart(const Track& a, const Track& b) {
  const auto together = std::ranges::count_if(b.views, [&](const TrackView& view) {
    return std::ranges::binary_search(a.views, view.frame, {}, &TrackView::frame);
  });
  return 4 * together > std::min(std::ssize(a.views), std::ssize(b.views));
}

}  // namespace

double Track::weight() const {
  double sum = 0;
  for (const TrackView& view : views) sum += view.weight();
  return sum;
}

const TrackView& Track::best_view() const {
  return *std::ranges::max_element(views, {}, &TrackView::weight);
}

std::optional<float> Track::mean_red_fraction() const {
  double sum = 0;
  double area = 0;
  for (const TrackView& view : views) {
    const std::optional<float> red = view.sighting->red_fraction;
    if (!red) continue;
    sum += static_cast<double>(*red) * view.sighting->box.area();
    area += view.sighting->box.area();
  }
  return area > 0 ? std::optional(static_cast<float>(sum / area)) : std::nullopt;
}

void Track::absorb(const Track& other) {
  repeats.insert(repeats.end(), other.repeats.begin(), other.repeats.end());
  std::vector<TrackView> all;
  std::ranges::merge(views, other.views, std::back_inserter(all), {}, &TrackView::frame,
                     &TrackView::frame);
  views.clear();
  for (TrackView& view : all) {
    if (views.empty() || views.back().frame != view.frame) {
      views.push_back(view);
      continue;
    }
    if (view.weight() > views.back().weight()) std::swap(view, views.back());
    repeats.push_back(view);
  }
  found += other.found;
  missed += other.missed;
  found_in_a_row += other.found_in_a_row;
}

void join_overlapping(std::vector<Track>& tracks) {
  std::vector<std::pair<double, std::size_t>> by_weight;
  by_weight.reserve(tracks.size());
  for (const Track& track : tracks) by_weight.emplace_back(-track.weight(), by_weight.size());
  std::ranges::sort(by_weight);
  std::multimap<double, Track> along_row;
  for (const auto& [weight, index] : by_weight) {
    Track& track = tracks[index];
    const double x_mm = track.centre_mm[0];
    Track* home = nullptr;
    double least = kOneFruitLost;
    for (auto entry = along_row.lower_bound(x_mm - kJoinReachMm);
         entry != along_row.end() && entry->first < x_mm + kJoinReachMm; ++entry) {
      const double apart = radii_apart(entry->second, track);
      if (apart >= least || (apart > kOneFruitSeenTwice && seen_apart(entry->second, track)))
        continue;
      home = &entry->second;
      least = apart;
    }
    if (home != nullptr) {
      home->absorb(track);
    } else {
      along_row.emplace(x_mm, std::move(track));
    }
  }
  tracks.clear();
  for (auto& [x_mm, track] : along_row) tracks.push_back(std::move(track));
}

}  // namespace lyco
