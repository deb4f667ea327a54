#pragma once

#include <deque>
#include <vector>

#include "lyco/tracking/face.h"

namespace lyco {

struct VideoOptions {
  std::optional<double> distance_mm;  ///< From the camera to the near foliage, if the user says so.
  double marker_mm = 80;
  bool are_photos = false;  ///< Whether each video is the photos of one plot.
};

/// A face for each video, with the tracks of its shots. Markers give a video its scale, and are
/// added to the findings.
std::deque<Face> video_faces(const std::deque<TrackedFrame>& frames,
                             const std::vector<Camera>& cameras, const VideoOptions& options,
                             Findings& findings);

}  // namespace lyco
