#include "lyco/trial/marker_plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "lyco/trial/names.h"

namespace lyco {
namespace {

/// Sightings of a number that lie further apart are of two sheets.
constexpr double kSameMarkerMm = 300;

/// Where a filmed face shows each marker, in order along it.
using MarkerPlaces = std::map<int, std::vector<double>>;

bool is_at_one_place(const std::vector<double>& places) {
  return places.back() - places.front() <= kSameMarkerMm;
}

/// What lies between two markers.
struct Bay {
  Plot* plot = nullptr;
  MarkerPair markers;
  std::map<std::string, PlotPart> by_face;

  void lose(const std::string& problem) const {
    if (plot->problem.empty()) plot->problem = problem;
  }
};

/// Bays that follow each other, in order: a row, as far as its plots share markers.
using Chain = std::vector<Bay>;

std::vector<Chain> chains_of(Layout& layout) {
  std::multimap<int, Bay> waiting;  // Each is here under both its markers.
  for (Plot& plot : layout.plots) {
    for (const auto& [start, end] : plot.markers) {
      waiting.insert({{start, {&plot, {start, end}}}, {end, {&plot, {end, start}}}});
    }
  }
  std::vector<int> ends;
  for (const int marker : std::views::keys(waiting)) {
    if (waiting.count(marker) == 1) ends.push_back(marker);
  }
  std::vector<Chain> chains;
  for (int marker : ends) {
    if (waiting.contains(marker)) chains.emplace_back();
    while (waiting.contains(marker)) {
      const int from = marker;
      marker = chains.back().emplace_back(waiting.extract(from).mapped()).markers.end;
      waiting.erase(
          std::find_if(waiting.lower_bound(marker), waiting.end(),
                       [&](const auto& entry) { return entry.second.markers.end == from; }));
    }
  }
  return chains;
}

std::string twice_problem(int marker, const std::string& face) {
  return fmt::format("marker {} hangs at two places in {}", marker, face);
}

void place_on_face(Bay& bay, const std::string& face, const MarkerPlaces& found) {
  std::vector<double> ends;
  for (const int marker : {bay.markers.start, bay.markers.end}) {
    const auto places = found.find(marker);
    if (places == found.end()) continue;
    if (is_at_one_place(places->second)) {
      ends.push_back(std::midpoint(places->second.front(), places->second.back()));
    } else {
      bay.lose(twice_problem(marker, face));
    }
  }
  if (ends.size() == 2) bay.by_face[face] = {face, std::ranges::min(ends), std::ranges::max(ends)};
}

/// Plots overlap where markers were hung out of order. Then neither is known.
void lose_overlaps(std::vector<Chain>& chains, const std::string& face) {
  std::vector<Bay*> bays;
  for (Bay& bay : std::views::join(chains)) {
    if (bay.by_face.contains(face)) bays.push_back(&bay);
  }
  const auto part = [&](const Bay* bay) -> const PlotPart& { return bay->by_face.at(face); };
  std::ranges::stable_sort(bays, {}, [&](const Bay* bay) { return part(bay).start_mm; });
  std::set<Bay*> lost;
  for (auto first = bays.begin(); first != bays.end(); ++first) {
    for (auto next = first + 1; next != bays.end() && part(*next).start_mm < part(*first).end_mm;
         ++next) {
      for (const auto& [one, other] : {std::pair(*first, *next), {*next, *first}}) {
        one->lose(fmt::format("markers {} and {} overlap plot {} in {}; check their order",
                              one->markers.start, one->markers.end, other->plot->name, face));
        lost.insert(one);
      }
    }
  }
  for (Bay* bay : lost) bay->by_face.erase(face);
}

/// `face` is empty if the markers are in none.
std::string missing_problem(const Bay& bay, const std::string& face, const MarkerPlaces& found) {
  const auto [low, high] = std::minmax(bay.markers.start, bay.markers.end);
  const std::string where = face.empty() ? "" : " in " + face;
  if (found.contains(low) && found.contains(high)) {
    return fmt::format("no video shows both marker {} and marker {}", low, high);
  }
  if (!found.contains(low) && !found.contains(high)) {
    return fmt::format("markers {} and {} were not found{}", low, high, where);
  }
  return fmt::format("marker {} was not found{}", found.contains(low) ? high : low, where);
}

class FilmedFaces {
 public:
  explicit FilmedFaces(const std::vector<PlacedMarker>& markers) {
    for (const PlacedMarker& marker : markers) {
      std::vector<double>& places = by_name_[marker.row][marker.id];
      places.insert(std::ranges::upper_bound(places, marker.x_mm), marker.x_mm);
      anywhere_[marker.id];
    }
  }

  void place(std::vector<Chain>& chains) {
    for (const auto& [face, found] : by_name_) {
      for (Bay& bay : std::views::join(chains)) {
        place_on_face(bay, face, found);
        if (bay.by_face.contains(face)) with_plots_.insert(face);
      }
      lose_overlaps(chains, face);
    }
  }

  /// A plot with one face of two would have half its count.
  void lose_the_incomplete(const Chain& chain) const {
    std::size_t most = 0;
    for (const Bay& bay : chain) {
      most = std::max(most, bay.by_face.size());
      if (bay.by_face.empty()) bay.lose(missing_problem(bay, "", anywhere_));
      if (bay.by_face.size() <= 2) continue;
      const auto faces = std::views::keys(bay.by_face);
      bay.lose(fmt::format("a row has two faces, but its markers are in {}",
                           list_some({faces.begin(), faces.end()})));
    }
    // First where a face shows markers both before and after the plot, which is the surer cause.
    for (const bool must_pass : {true, false}) {
      for (const auto& [face, found] : by_name_) {
        if (is_of(chain, face))
          lose_on_face(chain, face, must_pass ? 0 : std::min<std::size_t>(most, 2));
      }
    }
  }

  void warn(const std::vector<Chain>& chains, std::vector<std::string>& warnings) const {
    MarkerPlaces unused = anywhere_;
    for (const Bay& bay : std::views::join(chains)) {
      for (const int marker : {bay.markers.start, bay.markers.end}) unused.erase(marker);
    }
    std::set<std::string> numbers;
    for (const int marker : std::views::keys(unused)) numbers.insert(std::to_string(marker));
    if (numbers.empty()) return;
    warnings.push_back(
        fmt::format("Marker {} was found, but is in no plot of the layout.", list_some(numbers)));
  }

 private:
  /// On the face of one row, stray markers of another say nothing about that other.
  bool is_of(const Chain& chain, const std::string& face) const {
    return !with_plots_.contains(face) ||
           std::ranges::any_of(chain, [&](const Bay& bay) { return bay.by_face.contains(face); });
  }

  /// Loses the bays that the face passes without showing, and those with fewer faces than `wanted`.
  void lose_on_face(const Chain& chain, const std::string& face, std::size_t wanted) const {
    const MarkerPlaces& found = by_name_.at(face);
    const auto shows = [&](int MarkerPair::* which) {
      return [&found, which](const Bay& bay) { return found.contains(bay.markers.*which); };
    };
    for (auto bay = chain.begin(); bay != chain.end(); ++bay) {
      if (bay->by_face.contains(face)) continue;
      const bool before = std::any_of(chain.begin(), bay + 1, shows(&MarkerPair::start));
      const bool after = std::any_of(bay, chain.end(), shows(&MarkerPair::end));
      if ((before && after) || ((before || after) && bay->by_face.size() < wanted)) {
        bay->lose(missing_problem(*bay, face, found));
      }
    }
  }

  std::map<std::string, MarkerPlaces> by_name_;
  MarkerPlaces anywhere_;  ///< Without places.
  std::set<std::string> with_plots_;
};

}  // namespace

Layout place_between_markers(Layout layout, const std::vector<PlacedMarker>& markers,
                             std::vector<std::string>& warnings) {
  std::vector<Chain> chains = chains_of(layout);
  FilmedFaces faces(markers);
  faces.place(chains);
  for (const Chain& chain : chains) faces.lose_the_incomplete(chain);
  faces.warn(chains, warnings);
  for (const Bay& bay : std::views::join(chains)) {
    for (const PlotPart& part : std::views::values(bay.by_face)) bay.plot->parts.push_back(part);
  }
  return layout;
}

}  // namespace lyco
