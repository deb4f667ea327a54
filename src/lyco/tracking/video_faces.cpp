#include "lyco/tracking/video_faces.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "lyco/core/statistics.h"
#include "lyco/tracking/path_tracks.h"
#include "lyco/tracking/pose/hand.h"
#include "lyco/tracking/pose/marker_scale.h"

namespace lyco {
namespace {

using Keyframes = std::vector<const TrackedFrame*>;

/// Nothing says how shots lie to each other, so they are kept this far apart.
constexpr double kShotGapMm = 3000;

/// Photos may be taken upright and on their side, and each size needs a lens of its own.
std::vector<Path> shots_of(const Keyframes& frames, const Camera& camera, double distance_mm) {
  std::vector<Path> shots;
  for (auto first = frames.begin(); first != frames.end();) {
    const auto last = std::find_if(first, frames.end(), [&](const TrackedFrame* frame) {
      return frame->size != (*first)->size;
    });
    std::ranges::move(hand_paths({first, last}, camera, distance_mm), std::back_inserter(shots));
    first = last;
  }
  return shots;
}

/// Moves a shot along an axis of the row until it begins at `start_mm`, and returns where it ends.
double lay_from(Path& shot, int axis, double start_mm) {
  const auto along = [&](const Viewpoint& viewpoint) { return viewpoint.pose.translation()[axis]; };
  const auto [low, high] = std::ranges::minmax_element(shot.viewpoints, {}, along);
  cv::Vec3d shift_mm;
  shift_mm[axis] = start_mm - along(*low);
  for (Viewpoint& viewpoint : shot.viewpoints) {
    viewpoint.pose = viewpoint.pose.translate(shift_mm);
    viewpoint.odometry_mm += shift_mm;
  }
  return along(*high);
}

std::string cut_between(const Path& one, const Path& other) {
  const auto end_s = [](const Path& shot) {
    return shot.viewpoints.back().frame->time_s.value_or(0);
  };
  return fmt::format(
      "a cut, or motion that could not be followed, after {:.1f} s; fruit there may be missed or "
      "counted twice",
      std::min(end_s(one), end_s(other)));
}

/// In the direction of the walk, so that markers keep their order across a cut.
void lay_end_to_end(std::vector<Path>& shots, Findings& findings) {
  double way_mm = 0;
  for (const Path& shot : shots) {
    way_mm += shot.viewpoints.back().pose.translation()[0] -
              shot.viewpoints.front().pose.translation()[0];
  }
  if (way_mm < 0) std::ranges::reverse(shots);
  double end_mm = lay_from(shots.front(), 0, 0);
  for (std::size_t i = 1; i < shots.size(); ++i) {
    findings.doubts.push_back(
        {shots[i].row, end_mm, end_mm + kShotGapMm, cut_between(shots[i - 1], shots[i])});
    end_mm = lay_from(shots[i], 0, end_mm + kShotGapMm);
  }
}

/// One above the other, since a gap along the row would count as a stretch that was not in view.
void stack(std::vector<Path>& shots, bool are_photos, Findings& findings) {
  double top_mm = -kShotGapMm;
  for (Path& shot : shots) {
    lay_from(shot, 0, 0);
    top_mm = lay_from(shot, 2, top_mm + kShotGapMm);
  }
  for (std::size_t i = 1; i < shots.size() && !are_photos; ++i)
    findings.doubts.push_back({shots[i].row, 0, 0, cut_between(shots[i - 1], shots[i])});
  if (shots.size() == 1 || !are_photos) return;
  findings.doubts.push_back(
      {shots.front().row, 0, 0,
       "photos that could not be joined were added up; a fruit that is in two is counted twice"});
}

/// Nobody films one row from near by and from afar. Where the poses say so, they have gone astray.
void doubt_odd_distances(const Path& shot, Findings& findings) {
  constexpr double kMostRatio = 2.5;
  Weighted all;
  for (const Viewpoint& viewpoint : shot.viewpoints) all.add(cv::norm(viewpoint.row_plane));
  const double usual = all.median().value_or(0);
  std::optional<Doubt> doubt;
  for (const Viewpoint& viewpoint : shot.viewpoints) {
    if (std::abs(std::log(cv::norm(viewpoint.row_plane) / usual)) < std::log(kMostRatio)) continue;
    const double x_mm = viewpoint.pose.translation()[0];
    if (!doubt) {
      doubt = {shot.row, x_mm, x_mm,
               fmt::format("the distance to the row changed too much to follow, from {:.1f} s; "
                           "fruit there may be missed or counted twice",
                           viewpoint.frame->time_s.value_or(0))};
    }
    doubt->start_mm = std::min(doubt->start_mm, x_mm);
    doubt->end_mm = std::max(doubt->end_mm, x_mm);
  }
  if (doubt) findings.doubts.push_back(*doubt);
}

Face face_of(const Keyframes& frames, const Camera& camera, const VideoOptions& options,
             Findings& findings) {
  std::vector<Path> shots =
      shots_of(frames, camera, options.distance_mm.value_or(kUsualDistanceMm));
  const bool scaled = scale_by_markers(shots, options.marker_mm, findings.warnings);
  scaled && !options.are_photos ? lay_end_to_end(shots, findings)
                                : stack(shots, options.are_photos, findings);
  // So few keyframes at a time give no distances, and then the row behind would be counted.
  if (!options.are_photos && shots.size() > 3 && frames.size() < 6 * shots.size()) {
    findings.doubts.push_back(
        {shots.front().row, 0, kShotGapMm * static_cast<double>(frames.size()),
         "the camera's motion was lost again and again; film more slowly", /*fatal=*/true});
  }
  Face face{.row = shots.front().row, .to_scale = scaled, .scaled_by_markers = scaled};
  for (Path& shot : shots) {
    Path& path = face.paths.emplace_back(std::move(shot));
    doubt_odd_distances(path, findings);
    face.tracks.push_back(track_fruit(path, PoseSource::kImages).tracks);
    std::ranges::move(place_markers(path, options.marker_mm), std::back_inserter(findings.markers));
  }
  return face;
}

}  // namespace

std::deque<Face> video_faces(const std::deque<TrackedFrame>& frames,
                             const std::vector<Camera>& cameras, const VideoOptions& options,
                             Findings& findings) {
  std::vector<Keyframes> videos;
  for (const TrackedFrame& frame : frames) {
    if (videos.empty() || videos.back().back()->place.row != frame.place.row) videos.emplace_back();
    videos.back().push_back(&frame);
  }
  std::deque<Face> faces(videos.size());
  std::vector<Findings> of_video(videos.size());
  tbb::parallel_for(std::size_t{0}, videos.size(), [&](std::size_t i) {
    // Tracks point to their paths, which a deque's move leaves where they are.
    faces[i] = face_of(videos[i], cameras[videos[i].front()->camera], options, of_video[i]);
  });
  for (Findings& found : of_video) {
    std::ranges::move(found.markers, std::back_inserter(findings.markers));
    std::ranges::move(found.warnings, std::back_inserter(findings.warnings));
    std::ranges::move(found.doubts, std::back_inserter(findings.doubts));
  }
  return faces;
}

}  // namespace lyco
