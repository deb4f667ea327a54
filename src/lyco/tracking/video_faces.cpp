#include "lyco/tracking/video_faces.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "lyco/tracking/path_tracks.h"
#include "lyco/tracking/pose/hand.h"

namespace lyco {

std::deque<Face> video_faces(const std::deque<TrackedFrame>& frames,
                             const std::vector<Camera>& cameras, const VideoOptions& options,
                             Findings& findings) {
  std::vector<std::vector<const TrackedFrame*>> videos;
  for (const TrackedFrame& frame : frames) {
    if (videos.empty() || videos.back().back()->place.row != frame.place.row) videos.emplace_back();
    videos.back().push_back(&frame);
  }
  std::vector<HandPaths> paths(videos.size());
  tbb::parallel_for(std::size_t{0}, videos.size(), [&](std::size_t i) {
    paths[i] = hand_paths(videos[i], cameras[videos[i].front()->camera],
                          options.distance_mm.value_or(kUsualDistanceMm));
  });
  std::deque<Face> faces;
  for (HandPaths& video : paths) {
    Face& face = faces.emplace_back(Face{.row = video.shots.front().row, .to_scale = false});
    std::ranges::move(video.shots, std::back_inserter(face.paths));
    std::ranges::move(video.doubts, std::back_inserter(findings.doubts));
  }
  tbb::parallel_for(std::size_t{0}, faces.size(), [&](std::size_t i) {
    for (Path& path : faces[i].paths)
      faces[i].tracks.push_back(track_fruit(path, PoseSource::kImages).tracks);
  });
  return faces;
}

}  // namespace lyco
