#include "lyco/tracking/joining.h"

#include <fmt/format.h>

#include <algorithm>

#include "lyco/core/statistics.h"
#include "lyco/tracking/registration.h"

namespace lyco {
namespace {

/// How far a later pass's zero may have moved, or the rail of the other face may lie.
constexpr double kMostShiftMm = 3000;
/// Cameras that hang this far from where the rig says have been mistaken for each other.
constexpr double kSwappedMm = 200;

std::pair<double, double> extent_of(const Path& path) {
  const auto x_of = [](const Viewpoint& viewpoint) { return viewpoint.pose.translation()[0]; };
  const auto [low, high] = std::ranges::minmax_element(path.viewpoints, {}, x_of);
  return {x_of(*low), x_of(*high)};
}

bool is_solid(const Track& track) { return track.found > 1.5 && track.row_distance < 1.5; }

std::ptrdiff_t count_solid(const std::vector<Track>& tracks, double start_mm, double end_mm) {
  return std::ranges::count_if(tracks, [&](const Track& track) {
    return is_solid(track) && track.centre_mm[0] > start_mm && track.centre_mm[0] < end_mm;
  });
}

/// Moves `later` to where `earlier` has the same fruit, and takes those into `earlier`.
void take_in(std::vector<Track>& earlier, std::vector<Track> later,
             const Registration& registration) {
  for (const Registration::Pair& pair : registration.pairs)
    earlier[pair.first].absorb(std::exchange(later[pair.second], {}));
  for (Track& track : later) {
    if (track.views.empty()) continue;
    track.centre_mm -= registration.offset_near(track.centre_mm[0]).value_or(cv::Vec3d());
    earlier.push_back(std::move(track));
  }
  sort_along_row(earlier);
}

/// Of one camera, which has driven along the face before.
void add_pass(std::vector<Track>& earlier, Path& path, std::vector<Track> later,
              Findings& findings) {
  constexpr std::ptrdiff_t kTelling = 25;
  const Registration registration = register_tracks(earlier, later, {{kMostShiftMm, 300, 300}});
  const auto [start, end] = extent_of(path);
  if (registration.pairs.empty() && !earlier.empty() &&
      count_solid(earlier, start, end) > kTelling &&
      count_solid(later, earlier.front().centre_mm[0], earlier.back().centre_mm[0]) > kTelling) {
    findings.doubts.push_back({path.row, start, end,
                               fmt::format("two passes of camera {} over the same positions show "
                                           "different fruit; check row, side and position_mm, "
                                           "whose counter may wrap round",
                                           path.camera.name),
                               /*fatal=*/true});
  }
  for (Viewpoint& viewpoint : path.viewpoints)
    viewpoint.pose = viewpoint.pose.translate(
        {-registration.offset_near(viewpoint.pose.translation()[0]).value_or(cv::Vec3d())[0], 0,
         0});
  take_in(earlier, std::move(later), registration);
}

/// Two cameras on one mast are the same way apart all along the row. A pair that says otherwise
/// joins two fruit of a truss, whose upper half looks much like its lower half.
Registration register_cameras(const std::vector<Track>& others, const std::vector<Track>& own) {
  constexpr double kMastErrorMm = 35;
  Reach reach{{150, 250, 1500}};
  Registration registration = register_tracks(others, own, reach);
  Weighted across;
  Weighted up;
  for (const Registration::Pair& pair : registration.pairs) {
    across.add(pair.offset_mm[1]);
    up.add(pair.offset_mm[2]);
  }
  const cv::Vec2d usual(across.median().value_or(0), up.median().value_or(0));
  reach.allows = [&](const Track& first, const Track& second) {
    const cv::Vec3d offset = second.centre_mm - first.centre_mm;
    return cv::norm(cv::Vec2d(offset[1], offset[2]) - usual) <
           kMastErrorMm + 2 * std::sqrt(cv::trace(first.covariance + second.covariance));
  };
  const bool is_sound =
      std::ranges::all_of(registration.pairs, [&](const Registration::Pair& pair) {
        return reach.allows(others[pair.first], own[pair.second]);
      });
  return is_sound ? registration : register_tracks(others, own, reach);
}

void add_camera(std::vector<Track>& others, const Path& path, std::vector<Track> own,
                Findings& findings) {
  const Registration registration = register_cameras(others, own);
  const cv::Vec3d offset = registration.offset_near(0).value_or(cv::Vec3d());
  if (std::abs(offset[2]) > kSwappedMm) {
    findings.warnings.push_back(fmt::format(
        "row {}: camera {} sees the fruit of camera {} {:.0f} mm too {}. They are counted once; "
        "check whether the "
        "cameras' names are swapped, and their position_mm",
        path.row, path.camera.name, others[registration.pairs.front().first].path->camera.name,
        std::abs(offset[2]), offset[2] > 0 ? "high" : "low"));
  }
  take_in(others, std::move(own), registration);
}

}  // namespace

void join_paths(Face& face, Findings& findings) {
  std::vector<std::pair<const Path*, std::vector<Track>>> by_camera;
  for (std::size_t i = 0; i < face.paths.size(); ++i) {
    Path& path = face.paths[i];
    const auto same = std::ranges::find(by_camera, path.camera.name,
                                        [](const auto& entry) { return entry.first->camera.name; });
    if (same == by_camera.end()) {
      by_camera.emplace_back(&path, std::move(face.tracks[i]));
    } else if (face.to_scale && !face.scaled_by_markers) {
      add_pass(same->second, path, std::move(face.tracks[i]), findings);
    } else {
      take_in(same->second, std::move(face.tracks[i]), {});
    }
  }
  std::ranges::stable_sort(by_camera, {},
                           [](const auto& entry) { return entry.first->camera.position_mm[2]; });
  std::vector<Track> all;
  for (auto& [path, tracks] : by_camera) add_camera(all, *path, std::move(tracks), findings);
  if (face.paths.size() > 1) join_overlapping(all);
  sort_along_row(all);
  face.tracks.clear();
  face.tracks.push_back(std::move(all));
}

int join_faces(Face& first, Face& second) {
  // Fruit of the far half of a double row are seen from both rails too, but counted from one.
  const auto is_near = [](const Track& a, const Track& b) {
    return a.best_view().sighting->foreground.value_or(a.row_distance < 1.7) &&
           b.best_view().sighting->foreground.value_or(b.row_distance < 1.7);
  };
  std::vector<Track>& ones = first.tracks.front();
  std::vector<Track>& others = second.tracks.front();
  const Registration registration =
      register_tracks(ones, others, {{kMostShiftMm, kMostShiftMm, 400}, is_near});
  for (const Registration::Pair& pair : registration.pairs) {
    Track& one = ones[pair.first];
    Track& other = others[pair.second];
    one.weight() >= other.weight() ? one.absorb(std::exchange(other, {}))
                                   : other.absorb(std::exchange(one, {}));
  }
  for (std::vector<Track>* tracks : {&ones, &others})
    std::erase_if(*tracks, [](const Track& track) { return track.views.empty(); });
  return static_cast<int>(registration.pairs.size());
}

}  // namespace lyco
