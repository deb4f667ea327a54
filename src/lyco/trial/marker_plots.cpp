#include "lyco/trial/marker_plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <set>

#include "lyco/trial/coverage.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

/// Sightings of a number that lie further apart are of two sheets.
constexpr double kSameMarkerMm = 300;

/// Where a video shows each marker, in order along it.
using MarkerPlaces = std::map<int, std::vector<double>>;

/// One video's passage from a bay's one marker to its other.
struct Take {
  PlotPart part;  ///< Its row is the video.
  int face = 0;   ///< 1 where the bay's end is right of its start, and -1 on the other face.
};

/// What lies between two markers.
struct Bay {
  Plot* plot = nullptr;
  MarkerPair markers;
  std::vector<Take> takes;
  std::map<int, PlotPart> by_face;  ///< The takes that count.

  bool is_in(const std::string& video) const {
    return std::ranges::any_of(takes, [&](const Take& take) { return take.part.row == video; });
  }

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

/// Whether it reaches across the middle of a doubtful stretch, which in a video is a cut.
bool spans_cut(const PlotPart& part, const std::vector<Doubt>& doubts) {
  return std::ranges::any_of(doubts, [&](const Doubt& doubt) {
    const double middle_mm = (doubt.start_mm + doubt.end_mm) / 2;
    return doubt.row == part.row && part.start_mm < middle_mm && middle_mm < part.end_mm;
  });
}

/// One sheet may show both before and after a cut.
bool hangs_twice(const std::string& video, const std::vector<double>& places,
                 const std::vector<Doubt>& doubts) {
  return std::ranges::adjacent_find(places, [&](double left, double right) {
           return right - left > kSameMarkerMm && !spans_cut({video, left, right}, doubts);
         }) != places.end();
}

/// A take across a cut is kept only for want of another.
void add_takes(Bay& bay, const std::string& video, const MarkerPlaces& found,
               const std::vector<Doubt>& doubts) {
  bool is_placed = true;
  for (const int marker : {bay.markers.start, bay.markers.end}) {
    const bool twice = found.contains(marker) && hangs_twice(video, found.at(marker), doubts);
    if (twice) bay.lose(fmt::format("marker {} hangs at two places in {}", marker, video));
    is_placed = is_placed && found.contains(marker) && !twice;
  }
  if (!is_placed) return;
  std::vector<Take> takes;
  for (const double start : found.at(bay.markers.start)) {
    for (const double end : found.at(bay.markers.end))
      takes.push_back({{video, std::min(start, end), std::max(start, end)}, end > start ? 1 : -1});
  }
  std::ranges::stable_sort(takes, {}, [&](const Take& take) {
    return std::pair(spans_cut(take.part, doubts), take.part.end_mm - take.part.start_mm);
  });
  for (const Take& take : takes) {
    const bool is_other_stretch = std::ranges::none_of(bay.takes, [&](const Take& other) {
      return other.part.row == video && other.part.start_mm < take.part.end_mm &&
             take.part.start_mm < other.part.end_mm;
    });
    if (!bay.is_in(video) || (is_other_stretch && !spans_cut(take.part, doubts)))
      bay.takes.push_back(take);
  }
}

/// Plots overlap where markers were hung out of order. Then neither is known.
void lose_overlaps(std::vector<Chain>& chains, const std::string& video) {
  std::vector<std::pair<PlotPart, const Bay*>> parts;
  for (const Bay& bay : std::views::join(chains)) {
    for (const Take& take : bay.takes) {
      if (take.part.row == video) parts.emplace_back(take.part, &bay);
    }
  }
  std::ranges::stable_sort(parts, {}, [](const auto& entry) { return entry.first.start_mm; });
  std::set<const Bay*> lost;
  for (auto first = parts.begin(); first != parts.end(); ++first) {
    for (auto next = first + 1; next != parts.end() && next->first.start_mm < first->first.end_mm;
         ++next) {
      for (const auto& [one, other] :
           {std::pair(first->second, next->second), {next->second, first->second}}) {
        one->lose(fmt::format("markers {} and {} overlap plot {} in {}; check their order",
                              one->markers.start, one->markers.end, other->plot->name, video));
        lost.insert(one);
      }
    }
  }
  for (Bay& bay : std::views::join(chains)) {
    if (lost.contains(&bay))
      std::erase_if(bay.takes, [&](const Take& take) { return take.part.row == video; });
  }
}

/// Of each face of a bay, the latest take that has no fault counts, or else the latest.
void choose_takes(std::vector<Chain>& chains, const Layout& layout, const CountedRows& counted) {
  const Coverage coverage(counted.frames);
  std::map<std::string, std::pair<double, std::size_t>> filmed_at;
  for (const SurveyedFrame& frame : counted.frames)
    filmed_at.try_emplace(frame.row, frame.time ? frame.time->unix_s() : 0, filmed_at.size());
  const auto merit = [&](const Take& take) {
    return std::pair(!spans_cut(take.part, counted.doubts) &&
                         coverage.of({.parts = {take.part}}, layout).problem.empty(),
                     filmed_at[take.part.row]);
  };
  for (Bay& bay : std::views::join(chains)) {
    std::ranges::stable_sort(bay.takes, {}, merit);
    for (const Take& take : bay.takes) bay.by_face[take.face] = take.part;
  }
}

/// The takes that do not count, and all of a video of which none does.
std::vector<PlotPart> repeats_in(const std::vector<Chain>& chains,
                                 std::vector<std::string>& warnings) {
  std::vector<PlotPart> repeats;
  std::set<std::string> used;
  for (const Bay& bay : std::views::join(chains)) {
    for (const auto& [part, face] : bay.takes) {
      const PlotPart& chosen = bay.by_face.at(face);
      used.insert(chosen.row);
      if (part.row != chosen.row || part.start_mm != chosen.start_mm) repeats.push_back(part);
    }
  }
  constexpr double kFar = std::numeric_limits<double>::infinity();
  std::set<std::string> videos;
  for (PlotPart& part : repeats) {
    videos.insert(used.contains(part.row) ? "a part of " + part.row : part.row);
    if (!used.contains(part.row)) part = {part.row, -kFar, kFar};
  }
  if (!videos.empty()) {
    warnings.push_back(fmt::format("A face that was filmed twice is counted once. Left out: {}.",
                                   list_some(videos)));
  }
  return repeats;
}

/// Which face of a chain a video shows, as a Take says it; 0 if its markers do not tell.
int face_in(const Chain& chain, const MarkerPlaces& found) {
  std::vector<int> markers{chain.front().markers.start};
  for (const Bay& bay : chain) markers.push_back(bay.markers.end);
  std::erase_if(markers, [&](int marker) { return !found.contains(marker); });
  int votes = 0;
  for (std::size_t i = 1; i < markers.size(); ++i)
    votes += found.at(markers[i]).front() > found.at(markers[i - 1]).front() ? 1 : -1;
  return std::clamp(votes, -1, 1);
}

/// `video` is empty if the markers are in none.
std::string missing_problem(const Bay& bay, const std::string& video, const MarkerPlaces& found) {
  const auto [low, high] = std::minmax(bay.markers.start, bay.markers.end);
  const std::string where = video.empty() ? "" : " in " + video;
  if (found.contains(low) && found.contains(high)) {
    return fmt::format("no video shows both marker {} and marker {}", low, high);
  }
  if (!found.contains(low) && !found.contains(high)) {
    return fmt::format("markers {} and {} were not found{}", low, high, where);
  }
  return fmt::format("marker {} was not found{}", found.contains(low) ? high : low, where);
}

class FilmedMarkers {
 public:
  explicit FilmedMarkers(const std::vector<PlacedMarker>& markers) {
    for (const PlacedMarker& marker : markers) {
      std::vector<double>& places = by_name_[marker.row][marker.id];
      places.insert(std::ranges::upper_bound(places, marker.x_mm), marker.x_mm);
      anywhere_[marker.id];
    }
  }

  void place(std::vector<Chain>& chains, const std::vector<Doubt>& doubts) {
    for (const auto& [video, found] : by_name_) {
      for (Bay& bay : std::views::join(chains)) {
        add_takes(bay, video, found, doubts);
        if (bay.is_in(video)) with_plots_.insert(video);
      }
      lose_overlaps(chains, video);
    }
  }

  /// A plot with one face of two would have half its count.
  void lose_the_incomplete(const Chain& chain) const {
    std::size_t most = 0;
    for (const Bay& bay : chain) {
      most = std::max(most, bay.by_face.size());
      if (bay.by_face.empty()) bay.lose(missing_problem(bay, "", anywhere_));
    }
    // First where a video shows markers both before and after the plot, which is the surer cause.
    for (const bool must_pass : {true, false}) {
      for (const auto& [video, found] : by_name_) {
        if (is_of(chain, video)) lose_in_video(chain, video, must_pass ? 0 : most);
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
  /// In the video of one row, stray markers of another say nothing about that other.
  bool is_of(const Chain& chain, const std::string& video) const {
    return !with_plots_.contains(video) ||
           std::ranges::any_of(chain, [&](const Bay& bay) { return bay.is_in(video); });
  }

  /// Of the bays that lack the video's face, loses those that it passes, and those with fewer faces
  /// than `wanted`.
  void lose_in_video(const Chain& chain, const std::string& video, std::size_t wanted) const {
    const MarkerPlaces& found = by_name_.at(video);
    const int face = face_in(chain, found);
    const auto shows = [&](int MarkerPair::* which) {
      return [&found, which](const Bay& bay) { return found.contains(bay.markers.*which); };
    };
    for (auto bay = chain.begin(); bay != chain.end(); ++bay) {
      if (bay->by_face.contains(face) || bay->is_in(video)) continue;
      const bool before = std::any_of(chain.begin(), bay + 1, shows(&MarkerPair::start));
      const bool after = std::any_of(bay, chain.end(), shows(&MarkerPair::end));
      if ((before && after) || ((before || after) && bay->by_face.size() < wanted)) {
        bay->lose(missing_problem(*bay, video, found));
      }
    }
  }

  std::map<std::string, MarkerPlaces> by_name_;
  MarkerPlaces anywhere_;  ///< Without places.
  std::set<std::string> with_plots_;
};

}  // namespace

Placing place_between_markers(Layout layout, const CountedRows& counted,
                              std::vector<std::string>& warnings) {
  std::vector<Chain> chains = chains_of(layout);
  FilmedMarkers filmed(counted.markers);
  filmed.place(chains, counted.doubts);
  choose_takes(chains, layout, counted);
  for (const Chain& chain : chains) filmed.lose_the_incomplete(chain);
  filmed.warn(chains, warnings);
  std::vector<PlotPart> repeats = repeats_in(chains, warnings);
  for (const Bay& bay : std::views::join(chains)) {
    for (const PlotPart& part : std::views::values(bay.by_face)) bay.plot->parts.push_back(part);
  }
  return {std::move(layout), std::move(repeats)};
}

}  // namespace lyco
