#include "lyco/tracking/path_tracks.h"

#include <algorithm>
#include <map>

#include "lyco/core/statistics.h"
#include "lyco/tracking/fruit_map.h"
#include "lyco/tracking/pose/slip.h"
#include "lyco/tracking/registration.h"
#include "lyco/tracking/visibility.h"

namespace lyco {
namespace {

/// In the map's axes, as are the `poses` that it adds.
std::vector<Track> follow(const Path& path, std::vector<cv::Affine3d>& poses) {
  FruitMap map;
  std::vector<Track> tracks;
  for (const Viewpoint& viewpoint : path.viewpoints) {
    for (const auto& [ray, landmark, misfit] : map.add(path, viewpoint)) {
      if (landmark == std::ssize(tracks)) tracks.push_back({&path});
      // The size stands in for the radius until the distance is known.
      tracks[landmark].views.push_back({ray.sighting, viewpoint.frame->index,
                                        static_cast<int>(poses.size()), static_cast<float>(misfit),
                                        static_cast<float>(ray.size)});
    }
    poses.push_back(map.pose());
  }
  for (int number = 0; Track& track : tracks) {
    const Landmark& landmark = map.landmark(number++);
    track.centre_mm = landmark.centre();
    track.covariance = landmark.centre_covariance();
    track.radius_mm = landmark.radius_mm();
    track.relative_distance_error = landmark.relative_distance_error();
    track.red_fraction = track.mean_red_fraction();
    std::ranges::sort(track.views, {}, &TrackView::frame);
  }
  return tracks;
}

/// Where a hand comes back past a stretch without fruit, the map has drifted and has them twice.
void close_loops(std::vector<Track>& tracks) {
  constexpr double kMostDriftMm = 350;
  const auto is_earlier = [](const Track& first, const Track& second) {
    return first.views.back().viewpoint + 8 < second.views.front().viewpoint;
  };
  const Registration loops =
      register_tracks(tracks, tracks, {cv::Vec3d::all(kMostDriftMm), is_earlier});
  std::vector<Registration::Pair> latest_first = loops.pairs;
  std::ranges::sort(latest_first, std::greater(), [&](const Registration::Pair& pair) {
    return tracks[pair.second].views.front().viewpoint;
  });
  for (const Registration::Pair& pair : latest_first)
    tracks[pair.first].absorb(std::exchange(tracks[pair.second], {}));
  std::erase_if(tracks, [](const Track& track) { return track.views.empty(); });
}

/// For each viewpoint, the millimetres in one unit of the map. Without depth a map's scale drifts,
/// and the poses set it right.
std::vector<double> scales_of(const Path& path, const std::vector<cv::Affine3d>& poses,
                              bool has_depth) {
  constexpr double kWindowMm = 1000;
  std::vector<double> scales(poses.size(), 1);
  if (has_depth) return scales;
  const auto reported = [&](std::size_t i) { return path.viewpoints[i].pose.translation(); };
  const auto is_near = [&](std::size_t a, std::size_t b) {
    return cv::norm(reported(a) - reported(b)) < kWindowMm;
  };
  for (std::size_t i = 0, first = 0, last = 0; i < poses.size(); ++i) {
    while (!is_near(first, i)) ++first;
    for (last = std::max(last, i); last + 1 < poses.size() && is_near(last + 1, i);) ++last;
    // A short way says little, so both start from what a fifth of a metre would.
    double reported_sum = square(200);
    double mapped_sum = square(200);
    for (const std::size_t end : {first, last}) {
      reported_sum += square(cv::norm(reported(end) - reported(i)));
      mapped_sum += square(cv::norm(poses[end].translation() - poses[i].translation()));
    }
    scales[i] = std::sqrt(reported_sum / mapped_sum);
  }
  return scales;
}

/// Each view of its first visit says where the fruit hangs against that camera.
void move_into_row(Track& track, const std::vector<cv::Affine3d>& poses,
                   const std::vector<double>& scales) {
  constexpr int kLongestGap = 30;
  const std::vector<Viewpoint>& viewpoints = track.path->viewpoints;
  cv::Vec3d sum;
  double row_distance = 0;
  int count = 0;
  const int first = track.views.front().viewpoint;
  for (int last = first; TrackView& view : track.views) {
    const int at = view.viewpoint;
    const cv::Vec3d way = viewpoints[at].pose.rotation() *
                          (poses[at].rotation().t() * (track.centre_mm - poses[at].translation())) *
                          scales[at];
    view.radius_mm *= static_cast<float>(cv::norm(way));
    if (std::abs(at - last) > kLongestGap) continue;
    last = at;
    sum += viewpoints[at].pose.translation() + way;
    row_distance += viewpoints[at].row_plane.dot(way);
    ++count;
  }
  const cv::Matx33d turn =
      viewpoints[first].pose.rotation() * poses[first].rotation().t() * scales[first];
  track.centre_mm = sum / count;
  track.row_distance = row_distance / count;
  track.covariance = turn * track.covariance * turn.t();
  track.radius_mm *= scales[first];
}

}  // namespace

PathTracks track_fruit(Path& path, PoseSource source) {
  std::vector<cv::Affine3d> poses;
  PathTracks result{follow(path, poses)};
  std::vector<Track>& tracks = result.tracks;
  join_overlapping(tracks);
  if (source == PoseSource::kImages) close_loops(tracks);
  count_standpoints(tracks, poses);

  const bool has_depth = std::ranges::any_of(
      tracks, [](const Track& track) { return track.best_view().sighting->depth_mm.has_value(); });
  if (source == PoseSource::kTrolley && has_depth) result.slip_mm = mend_slip(path, poses);
  const std::vector<double> scales = scales_of(path, poses, has_depth);
  for (Track& track : tracks) move_into_row(track, poses, scales);
  sort_along_row(tracks);
  return result;
}

}  // namespace lyco
