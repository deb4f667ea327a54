#include "lyco/tracking/classifier.h"

#include <algorithm>

#include "lyco/core/box.h"
#include "lyco/core/statistics.h"

namespace lyco {
namespace {

/// Without a cut-off, the near row ends at this many times its usual distance, or before.
constexpr double kRowDepth = 1.7;

/// Without depth some fruit get no track of their own, so a cut at a half would count too few.
constexpr double kLeastProbabilityWithoutDepth = 0.33;

/// The log of how far `ratio` lies above `from`, up to `most`.
double excess(double ratio, double from, double most) {
  return std::clamp(std::log(ratio / from), 0.0, most);
}

template <typename Value>
double mean_over_views(const Track& track, const Value& value) {
  double sum = 0;
  for (const TrackView& view : track.views) sum += value(*view.sighting);
  return sum / static_cast<double>(track.views.size());
}

bool is_vouched_for(const Sighting& sighting) {
  return sighting.depth_mm || sighting.foreground == true;
}

/// The radius of what shows of it, were it at the near row's distance.
double apparent_radius(const Track& track, const UsualFruit& usual) {
  double longest = 0;
  for (const TrackView& view : track.views)
    longest = std::max(longest, view.radius_mm * std::min(Box::of(view.sighting->box).long_side() /
                                                              (2 * view.sighting->radius_px),
                                                          1.0));
  return longest * usual.row_distance / std::max(track.row_distance, 0.05);
}

constexpr std::array<Feature, kFeatureCount> kFeatures{{
    {"constant", [](const Track& /*track*/, const UsualFruit& /*usual*/) { return 1.0; }, 3, 2.06},
    {"found", [](const Track& track, const UsualFruit& /*usual*/) { return std::log(track.found); },
     0.97, 0.32},
    {"found_in_a_row",
     [](const Track& track, const UsualFruit& /*usual*/) {
       return std::log1p(track.found_in_a_row);
     },
     0.16, 1.76},
    {"missed",
     [](const Track& track, const UsualFruit& /*usual*/) { return std::log1p(track.missed); }, -1.6,
     -1.73},
    {"faint_outline",
     [](const Track& track, const UsualFruit& usual) {
       return mean_over_views(track, [&](const Sighting& one) {
         return excess((usual.contrast + 0.01) / (one.contrast + 0.01), 1.8, 1.3);
       });
     },
     -4.69, -3.24},
    {"low_score",
     [](const Track& track, const UsualFruit& usual) {
       return std::max(
           1 - mean_over_views(track, [](const Sighting& one) { return one.score; }) / usual.score,
           0.0);
     },
     -3.89, 0},
    {"uneven_surface",
     [](const Track& track, const UsualFruit& /*usual*/) {
       return mean_over_views(track, [](const Sighting& one) { return one.is_uneven ? 1 : 0; });
     },
     -3.94, 0},
    {"no_depth",
     [](const Track& track, const UsualFruit& /*usual*/) {
       return mean_over_views(track,
                              [](const Sighting& one) { return is_vouched_for(one) ? 0 : 1; });
     },
     -3.74, 0},
    {"small",
     [](const Track& track, const UsualFruit& usual) {
       return excess(usual.radius_mm / apparent_radius(track, usual), 1.35, 0.8);
     },
     -1.59, -3.67},
    {"small_without_distance",
     [](const Track& track, const UsualFruit& usual) {
       return std::min(track.relative_distance_error / 0.2, 1.0) *
              excess(usual.radius_mm / apparent_radius(track, usual), 1.1, 0.8);
     },
     -2.08, -2.22},
    {"far",
     [](const Track& track, const UsualFruit& usual) {
       const bool passed_cut_off = std::ranges::any_of(
           track.views, [](const TrackView& view) { return view.sighting->foreground == true; });
       return passed_cut_off ? 0 : excess(track.row_distance / usual.row_distance, 1.22, 0.4);
     },
     -1.68, -3.31},
    {"near",
     [](const Track& track, const UsualFruit& usual) {
       return excess(usual.row_distance / std::max(track.row_distance, 0.05), 1.4, 0.7);
     },
     -0.07, 0},
    {"hidden",
     [](const Track& track, const UsualFruit& /*usual*/) {
       return excess(track.best_view().sighting->relative_error, 0.04, 2);
     },
     -1.17, 0},
    {"misfit",
     [](const Track& track, const UsualFruit& /*usual*/) {
       double sum = 0;
       for (const TrackView& view : track.views) sum += std::log1p(view.misfit);
       return sum / static_cast<double>(track.views.size());
     },
     -0.33, 0},
}};

/// Seen from afar, the next row hangs little further than the near one. Then it begins where fruit
/// are sparsest.
double row_end_of(const std::vector<Track>& tracks, double usual_distance) {
  constexpr double kSmoothing = 0.06;  // Of log distances, as are the steps.
  constexpr double kStep = 0.025;
  constexpr int kSteps = 14;
  constexpr double kDoubtPerStep = 0.004;
  const auto density_at = [&](double distance) {
    double near = 0;
    double all = 1e-9;
    for (const Track& track : tracks) {
      const double weight = std::max(track.found - 1, 0.0);
      near +=
          weight *
          std::exp(-square(std::log(std::max(track.row_distance, 0.05) / distance) / kSmoothing) /
                   2);
      all += weight;
    }
    return near / all;
  };
  std::vector<std::pair<double, double>> ends;
  for (int step = 0; step <= kSteps; ++step) {
    const double distance = kRowDepth * usual_distance * std::exp(-kStep * step);
    ends.emplace_back(density_at(distance) + kDoubtPerStep * step, distance);
  }
  return std::ranges::min(ends).second;
}

bool is_behind(const Track& track, const UsualFruit& usual) {
  double near = 0;
  for (const TrackView& view : track.views) {
    if (const std::optional<bool> foreground = view.sighting->foreground)
      near += *foreground ? view.weight() : -view.weight();
  }
  if (near != 0) return near < 0;
  const Path& path = *track.path;
  if (!path.camera.foreground_mm || !lens_of(path.camera))
    return track.row_distance > usual.row_end;
  return track.row_distance / cv::norm(path.viewpoints.front().row_plane) >
         *path.camera.foreground_mm;
}

}  // namespace

const char* verdict_name(Verdict verdict) {
  constexpr std::array kNames{"counted", "behind", "unconfirmed", "repeat"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

const std::array<Feature, kFeatureCount>& features() { return kFeatures; }

UsualFruit UsualFruit::of(const std::vector<Track>& tracks) {
  Weighted distances;
  Weighted radii;
  Weighted contrasts;
  Weighted scores;
  for (const Track& track : tracks) {
    const Sighting& best = *track.best_view().sighting;
    if (best.foreground == false || (track.row_distance > kRowDepth && best.foreground != true))
      continue;
    const double weight = best.box.area() * track.found;
    distances.add(track.row_distance, weight);
    radii.add(track.radius_mm / track.row_distance, weight);
    contrasts.add(mean_over_views(track, [](const Sighting& one) { return one.contrast; }), weight);
    scores.add(mean_over_views(track, [](const Sighting& one) { return one.score; }), weight);
  }
  const double distance = distances.median().value_or(1);
  return {distance, row_end_of(tracks, distance), radii.median().value_or(0) * distance,
          contrasts.median().value_or(0), std::max(scores.median().value_or(1), 0.01)};
}

Judgement judge(const Track& track, const UsualFruit& usual) {
  Judgement judgement{.with_depth = !track.path->viewpoints.front().frame->coarse_depth.empty()};
  double log_odds = 0;
  for (std::size_t i = 0; const Feature& feature : kFeatures) {
    const double value = feature.value(track, usual);
    judgement.values.at(i++) = static_cast<float>(value);
    log_odds +=
        value * (judgement.with_depth ? feature.weight_with_depth : feature.weight_without_depth);
  }
  judgement.probability = 1 / (1 + std::exp(-log_odds));
  if (judgement.probability <= (judgement.with_depth ? 0.5 : kLeastProbabilityWithoutDepth))
    judgement.verdict = Verdict::kUnconfirmed;
  if (is_behind(track, usual)) judgement.verdict = Verdict::kBehind;
  return judgement;
}

}  // namespace lyco
