#pragma once

#include <deque>
#include <vector>

#include "lyco/tracking/face.h"

namespace lyco {

struct VideoOptions {
  std::optional<double> distance_mm;  ///< From the camera to the near foliage, if the user says so.
  double marker_mm = 80;
};

/// A face for each video, with the tracks of its shots. Markers give a video its scale, and videos
/// that pass the same markers in the same order are one face.
std::deque<Face> video_faces(const std::deque<TrackedFrame>& frames,
                             const std::vector<Camera>& cameras, const VideoOptions& options,
                             Findings& findings);

}  // namespace lyco
