#include "lyco/tracking/trolley_faces.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"
#include "lyco/tracking/path_tracks.h"
#include "lyco/tracking/pose/mount.h"
#include "lyco/tracking/pose/row_plane.h"

namespace lyco {
namespace {

constexpr double kWholeRowMm = 1e9;
/// A slip that moves fruit farther, or a camera that is turned by more, is worth a warning.
constexpr double kNotableSlipMm = 200;
constexpr double kNotableTurnDeg = 2;

/// One camera's frames on one face, and what comes of them.
struct DriveResult {
  Drive drive;
  TrolleyPaths paths;
  /// The near row's distance over that of the fruit in view. It is small where that row is empty.
  double near_share = 1;

  const TrackedFrame& first() const { return *drive.front(); }
};

/// In the order of their first frames.
std::vector<DriveResult> drives_of(const std::deque<TrackedFrame>& frames,
                                   const std::vector<Camera>& cameras) {
  std::map<std::tuple<std::string_view, std::string_view, int, int, bool>, std::size_t> numbers;
  std::vector<DriveResult> drives;
  for (const TrackedFrame& frame : frames) {
    const Place& place = frame.place;
    const auto [entry, is_new] =
        numbers.try_emplace({place.row, place.side, facing_at(place, cameras[frame.camera]),
                             frame.camera, place.pose.has_value()},
                            drives.size());
    if (is_new) drives.emplace_back();
    drives[entry->second].drive.push_back(&frame);
  }
  for (DriveResult& one : drives) {
    if (!one.first().place.pose) order_drive(one.drive);
  }
  return drives;
}

void find_headings(std::deque<TrackedFrame>& frames, const std::vector<Camera>& cameras) {
  std::map<std::string, double> votes;
  for (const DriveResult& one : drives_of(frames, cameras))
    votes[one.first().place.row] += heading_votes(one.drive, cameras[one.first().camera]);
  for (TrackedFrame& frame : frames) {
    if (votes.at(frame.place.row) < 0) frame.place.heading *= -1;
  }
}

/// By the foliage in the depth images. Without those, fruit are looked for where this drive's hang,
/// and the near row is where the camera's fruit hang in most rows.
void set_row_planes(std::vector<DriveResult>& drives, std::optional<double> stated_mm) {
  std::map<int, Weighted> by_camera;
  for (const DriveResult& one : drives) {
    if (one.paths.fruit_distance_mm)
      by_camera[one.first().camera].add(*one.paths.fruit_distance_mm);
  }
  for (DriveResult& one : drives) {
    const double of_most_rows =
        stated_mm.value_or(by_camera[one.first().camera].median().value_or(kUsualDistanceMm));
    const std::optional<double> foliage_mm = foliage_distance_mm(one.paths.passes);
    const double distance_mm =
        foliage_mm.value_or(one.paths.fruit_distance_mm.value_or(of_most_rows));
    if (!foliage_mm) one.near_share = std::min(of_most_rows / distance_mm, 1.0);
    for (Path& path : one.paths.passes) {
      for (Viewpoint& viewpoint : path.viewpoints)
        viewpoint.row_plane = {0, path.facing / distance_mm, 0};
    }
  }
}

void report_faults(const std::vector<DriveResult>& drives, const std::vector<Camera>& cameras,
                   Findings& findings) {
  std::map<std::string, std::string> by_row;
  for (const DriveResult& one : drives) {
    const Place& place = one.first().place;
    std::string& fault = by_row[place.row];
    std::ranges::copy(one.paths.doubts, std::back_inserter(findings.doubts));
    if (!one.paths.fault || !fault.empty()) continue;
    fault = fmt::format("{}camera \"{}\": the images contradict the positions: {}",
                        place.side.empty() ? "" : fmt::format("side {}, ", place.side),
                        cameras[one.first().camera].name, *one.paths.fault);
    findings.doubts.push_back({place.row, -kWholeRowMm, kWholeRowMm, fault, /*fatal=*/true});
  }
  if (!by_row.empty() && std::ranges::none_of(std::views::values(by_row), &std::string::empty))
    throw Error("row {}, {}", by_row.begin()->first, by_row.begin()->second);
}

void bring_row_nearer(Path& path, std::vector<Track>& tracks, double share) {
  for (Viewpoint& viewpoint : path.viewpoints) viewpoint.row_plane /= share;
  for (Track& track : tracks) track.row_distance /= share;
}

std::deque<Face> track_faces(std::vector<DriveResult>& drives, Findings& findings) {
  std::deque<Face> faces;
  std::map<std::tuple<std::string, std::string, int>, Face*> by_name;
  std::map<const Path*, double> near_shares;
  for (DriveResult& one : drives) {
    for (Path& path : one.paths.passes) {
      Face*& face = by_name[{path.row, path.side, path.facing}];
      if (face == nullptr) face = &faces.emplace_back(path.row, path.side, path.facing);
      near_shares[&face->paths.emplace_back(std::move(path))] = one.near_share;
      face->tracks.emplace_back();
    }
  }
  std::vector<double> slips_mm(faces.size());
  tbb::parallel_for(std::size_t{0}, faces.size(), [&](std::size_t i) {
    std::vector<double> of_path(faces[i].paths.size());
    tbb::parallel_for(std::size_t{0}, of_path.size(), [&](std::size_t j) {
      Path& path = faces[i].paths[j];
      PathTracks tracked =
          track_fruit(path, path.viewpoints.front().frame->place.pose ? PoseSource::kCaller
                                                                      : PoseSource::kTrolley);
      bring_row_nearer(path, tracked.tracks, near_shares.at(&path));
      faces[i].tracks[j] = std::move(tracked.tracks);
      of_path[j] = tracked.slip_mm;
    });
    slips_mm[i] = std::ranges::max(of_path);
  });
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (slips_mm[i] < kNotableSlipMm) continue;
    findings.warnings.push_back(
        fmt::format("row {}: the positions part from the images by up to {:.0f} mm. The wheel "
                    "seems to have slipped, so the images "
                    "were followed; if it did not, check the rig's fx and depth_unit_mm",
                    faces[i].row, slips_mm[i]));
  }
  return faces;
}

std::map<std::string, Camera> level(std::deque<Face>& faces) {
  std::vector<std::vector<FaceTracks>> all;
  for (Face& face : faces) {
    std::vector<FaceTracks>& of_face = all.emplace_back();
    for (std::size_t i = 0; i < face.paths.size(); ++i) {
      if (!face.paths[i].viewpoints.front().frame->place.pose)
        of_face.push_back({&face.paths[i], &face.tracks[i]});
    }
  }
  return level_cameras(all);
}

}  // namespace

std::deque<Face> trolley_faces(std::deque<TrackedFrame>& frames, std::vector<Camera> cameras,
                               const TrolleyOptions& options, Findings& findings) {
  if (options.finds_heading) find_headings(frames, cameras);
  std::vector<DriveResult> drives = drives_of(frames, cameras);
  const std::vector<Camera> of_rig = cameras;
  tbb::parallel_for(std::size_t{0}, cameras.size(), [&](std::size_t camera) {
    std::vector<const Drive*> own;
    for (const DriveResult& one : drives) {
      if (std::cmp_equal(one.first().camera, camera) && !one.first().place.pose)
        own.push_back(&one.drive);
    }
    align_with_rail(cameras[camera], own);
  });
  tbb::parallel_for_each(drives, [&](DriveResult& one) {
    one.paths = one.first().place.pose
                    ? robot_paths(one.drive, cameras[one.first().camera])
                    : trolley_paths(one.drive, cameras[one.first().camera], options.distance_mm);
  });
  report_faults(drives, cameras, findings);
  set_row_planes(drives, options.distance_mm);
  std::deque<Face> faces = track_faces(drives, findings);

  const std::map<std::string, Camera> levelled = level(faces);
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const Camera& camera =
        levelled.contains(cameras[i].name) ? levelled.at(cameras[i].name) : cameras[i];
    const double turn_deg =
        cv::norm((trolley_from_camera(camera).inv() * trolley_from_camera(of_rig[i])).rvec()) /
        kDegree;
    findings.cameras.push_back(camera);
    if (turn_deg < kNotableTurnDeg) continue;
    findings.warnings.push_back(
        fmt::format("camera \"{}\" hangs {:.0f} degrees off what the rig says. The count allows "
                    "for that; for the rig, its line is: {}{}",
                    camera.name, turn_deg, rotation_line(camera),
                    levelled.contains(camera.name)
                        ? ""
                        : ". Check the pitch yourself, as it shows only where cameras overlap"));
  }
  return faces;
}

}  // namespace lyco
