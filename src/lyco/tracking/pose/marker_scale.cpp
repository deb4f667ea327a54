#include "lyco/tracking/pose/marker_scale.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

/// A marker that hangs this many times as far as the near foliage is another row's.
constexpr double kOtherRow = 1.7;
/// The log of the ratio of sizes above which two markers were not printed alike.
constexpr double kTwoSizes = 0.14;

using Square = std::array<cv::Vec3d, 4>;

double side_of(const Square& square, std::size_t i) {
  return cv::norm(square[i] - square[(i + 1) % 4]);
}

cv::Vec3d centre_of(const Square& square) {
  return (square[0] + square[1] + square[2] + square[3]) / 4;
}

double row_distance_mm(const Viewpoint& viewpoint) { return 1 / cv::norm(viewpoint.row_plane); }

struct MarkerView {
  std::size_t viewpoint = 0;
  cv::Vec3d from;
  Square directions;  ///< To its corners, in the row's axes.
};

/// A run of viewpoints that show one marker.
struct Visit {
  int id = 0;
  std::vector<MarkerView> views;

  const MarkerView& middle() const { return views[views.size() / 2]; }
};

/// In the order in which they begin.
std::vector<Visit> visits_of(const Path& shot) {
  std::vector<Visit> visits;
  std::map<int, std::size_t> latest;
  for (std::size_t at = 0; const Viewpoint& viewpoint : shot.viewpoints) {
    // A leaf may hide it for a few keyframes.
    const auto goes_on = [&](const MarkerView& last) {
      constexpr std::size_t kLongestGap = 12;
      const double moved_mm = cv::norm(viewpoint.pose.translation() - last.from);
      return at - last.viewpoint <= 1 ||
             (at - last.viewpoint <= kLongestGap && moved_mm < row_distance_mm(viewpoint));
    };
    for (const MarkerSighting& marker : viewpoint.frame->markers) {
      if (!latest.contains(marker.id) || !goes_on(visits[latest[marker.id]].views.back())) {
        latest[marker.id] = visits.size();
        visits.push_back({marker.id});
      }
      MarkerView view{at, viewpoint.pose.translation()};
      std::ranges::transform(marker.corners, view.directions.begin(), [&](cv::Point2f pixel) {
        return viewpoint.pose.rotation() * cv::normalize(cv::Vec3d(shot.lens.ray(pixel)));
      });
      visits[latest[marker.id]].views.push_back(view);
    }
    ++at;
  }
  return visits;
}

/// Each corner is the point nearest to its rays. Unknown with too little parallax, and where the
/// corners make no square.
std::optional<Square> triangulate(const Visit& visit) {
  constexpr double kLeastParallaxRad = 5 * kDegree;
  constexpr double kMostUneven = 1.25;
  const auto has_parallax = [&](const MarkerView& view) {
    return cv::norm(view.directions[0] - visit.views.front().directions[0]) > kLeastParallaxRad;
  };
  if (std::ranges::none_of(visit.views, has_parallax)) return std::nullopt;
  Square square;
  std::array<double, 4> sides{};
  for (std::size_t i = 0; i < square.size(); ++i) {
    cv::Matx33d information;
    cv::Vec3d pull;
    for (const MarkerView& view : visit.views) {
      const cv::Matx33d across = cv::Matx33d::eye() - view.directions[i] * view.directions[i].t();
      information += across;
      pull += across * view.from;
    }
    square[i] = information.solve(pull, cv::DECOMP_CHOLESKY);
  }
  for (std::size_t i = 0; i < sides.size(); ++i) sides[i] = side_of(square, i);
  const bool is_ahead = visit.middle().directions[0].dot(square[0] - visit.middle().from) > 0;
  const bool is_even = std::ranges::max(sides) < kMostUneven * std::ranges::min(sides);
  return is_ahead && is_even ? std::optional(square) : std::nullopt;
}

/// Without parallax, its size says how far it is. The side that looks longest is the least tilted.
cv::Vec3d centre_by_size(const MarkerView& view, double marker_mm) {
  double longest = 1e-6;
  for (std::size_t i = 0; i < view.directions.size(); ++i)
    longest = std::max(longest, side_of(view.directions, i));
  return view.from + centre_of(view.directions) * (marker_mm / longest);
}

bool is_in_near_row(const cv::Vec3d& centre_mm, const Visit& visit, const Path& shot) {
  const MarkerView& view = visit.middle();
  return shot.viewpoints[view.viewpoint].row_plane.dot(centre_mm - view.from) < kOtherRow;
}

/// What one visit says of the shot's lengths.
struct MarkerScale {
  int id = 0;
  std::size_t viewpoint = 0;
  double log_scale = 0;         ///< Of the millimetres in one of the shot's units.
  double log_row_distance = 0;  ///< In millimetres, by that scale.
};

using MarkerScales = std::vector<MarkerScale>;

MarkerScales scales_in(const Path& shot, double marker_mm) {
  MarkerScales scales;
  for (const Visit& visit : visits_of(shot)) {
    const std::optional<Square> square = triangulate(visit);
    if (!square || !is_in_near_row(centre_of(*square), visit, shot)) continue;
    double perimeter = 0;
    for (std::size_t i = 0; i < square->size(); ++i) perimeter += side_of(*square, i);
    const double scale = 4 * marker_mm / perimeter;
    const std::size_t at = visit.middle().viewpoint;
    scales.push_back(
        {visit.id, at, std::log(scale), std::log(scale * row_distance_mm(shot.viewpoints[at]))});
  }
  std::ranges::stable_sort(scales, {}, &MarkerScale::viewpoint);
  return scales;
}

/// Where it is the odometry's scale that jumped, both markers put the row equally far away.
bool are_of_one_size(const MarkerScale& a, const MarkerScale& b) {
  const double jump = a.log_scale - b.log_scale;
  return std::abs(jump) < kTwoSizes || (a.log_row_distance - b.log_row_distance) / jump < 0.5;
}

std::set<int> ids_of(const MarkerScales& scales) {
  std::set<int> ids;
  for (const MarkerScale& scale : scales) ids.insert(scale.id);
  return ids;
}

/// Those of the size that most markers have; none if two sizes are equally common.
MarkerScales of_usual_size(const MarkerScales& scales, const std::string& video,
                           std::vector<std::string>& warnings) {
  std::vector<MarkerScales> sizes;
  for (const MarkerScale& scale : scales) {
    const auto same = std::ranges::find_if(
        sizes, [&](const MarkerScales& size) { return are_of_one_size(size.back(), scale); });
    (same == sizes.end() ? sizes.emplace_back() : *same).push_back(scale);
  }
  if (sizes.size() < 2) return scales;
  const auto sheets = [](const MarkerScales& size) { return ids_of(size).size(); };
  std::ranges::stable_sort(sizes, std::greater(), sheets);
  const bool is_known = sheets(sizes[0]) > sheets(sizes[1]);
  std::set<int> others;
  for (const MarkerScales& size : sizes | std::views::drop(1)) others.merge(ids_of(size));
  warnings.push_back(fmt::format(
      "{}: the markers seem to be printed at two sizes. Marker {} differs from marker {}, so {} "
      "used to size fruit. Measure their black squares, and print the wrong ones again.",
      video, fmt::join(others, ", "), sizes[0].front().id, is_known ? "it is not" : "neither is"));
  return is_known ? sizes[0] : MarkerScales();
}

double scale_at(const MarkerScales& scales, std::size_t viewpoint) {
  const auto next = std::ranges::upper_bound(scales, viewpoint, {}, &MarkerScale::viewpoint);
  if (next == scales.begin()) return std::exp(next->log_scale);
  const MarkerScale& last = *std::prev(next);
  if (next == scales.end()) return std::exp(last.log_scale);
  const double share = static_cast<double>(viewpoint - last.viewpoint) /
                       static_cast<double>(next->viewpoint - last.viewpoint);
  return std::exp(std::lerp(last.log_scale, next->log_scale, share));
}

/// Adds the camera's moves up again, each at its own scale.
void rescale(Path& shot, const MarkerScales& scales) {
  Viewpoint before = shot.viewpoints.front();
  cv::Vec3d place = before.pose.translation();
  cv::Vec3d odometry_mm = before.odometry_mm;
  for (std::size_t i = 0; Viewpoint& viewpoint : shot.viewpoints) {
    const double scale = scale_at(scales, i++);
    place += (viewpoint.pose.translation() - before.pose.translation()) * scale;
    odometry_mm += (viewpoint.odometry_mm - before.odometry_mm) * scale;
    before = viewpoint;
    viewpoint.pose.translation(place);
    viewpoint.odometry_mm = odometry_mm;
    viewpoint.error.shift_mm *= scale;
    viewpoint.row_plane /= scale;
  }
}

double usual_row_distance_mm(const std::vector<Path*>& shots) {
  std::vector<double> distances;
  for (const Path* shot : shots)
    std::ranges::transform(shot->viewpoints, std::back_inserter(distances), row_distance_mm);
  return median(distances).value_or(kUsualDistanceMm);
}

}  // namespace

bool scale_by_markers(std::vector<Path>& shots, double marker_mm,
                      std::vector<std::string>& warnings) {
  std::vector<Path*> scaled;
  std::vector<Path*> others;
  for (Path& shot : shots) {
    const MarkerScales scales = of_usual_size(scales_in(shot, marker_mm), shot.row, warnings);
    if (!scales.empty()) rescale(shot, scales);
    (scales.empty() ? others : scaled).push_back(&shot);
  }
  if (scaled.empty()) return false;
  const double distance_mm = usual_row_distance_mm(scaled);
  for (Path* shot : others)
    rescale(*shot, {{.log_scale = std::log(distance_mm / usual_row_distance_mm({shot}))}});
  return true;
}

std::vector<PlacedMarker> place_markers(const Path& shot, double marker_mm) {
  constexpr double kMostDrift = 0.1;  // Of the way that the camera went.
  std::vector<double> way_mm{0};
  for (std::size_t i = 1; i < shot.viewpoints.size(); ++i) {
    way_mm.push_back(way_mm.back() + cv::norm(shot.viewpoints[i].pose.translation() -
                                              shot.viewpoints[i - 1].pose.translation()));
  }
  std::vector<PlacedMarker> markers;
  std::multimap<int, std::pair<double, double>> passed;  // Its x, and the camera's way until then.
  for (const Visit& visit : visits_of(shot)) {
    const std::optional<Square> square = triangulate(visit);
    const cv::Vec3d centre_mm =
        square ? centre_of(*square) : centre_by_size(visit.middle(), marker_mm);
    const double now_mm = way_mm[visit.middle().viewpoint];
    const auto [first, last] = passed.equal_range(visit.id);
    const bool is_known = std::any_of(first, last, [&](const auto& entry) {
      const auto [x_mm, then_mm] = entry.second;
      return std::abs(centre_mm[0] - x_mm) < 2 * marker_mm + kMostDrift * (now_mm - then_mm);
    });
    if (is_known || !is_in_near_row(centre_mm, visit, shot)) continue;
    passed.insert({visit.id, {centre_mm[0], now_mm}});
    markers.push_back({visit.id, shot.row, shot.side, centre_mm[0]});
  }
  return markers;
}

}  // namespace lyco
