#pragma once

#include <deque>
#include <vector>

#include "lyco/tracking/face.h"

namespace lyco {

struct TrolleyOptions {
  std::optional<double> distance_mm;  ///< From the cameras to the near fruit, if the user says so.
  bool finds_heading = false;         ///< Where the frames' places have none.
};

/// The faces that a trolley drove along, or a robot that gave its poses, with each path's tracks.
/// It may turn the frames' headings round. An Error if the images contradict the positions in every
/// row.
std::deque<Face> trolley_faces(std::deque<TrackedFrame>& frames, std::vector<Camera> cameras,
                               const TrolleyOptions& options, Findings& findings);

}  // namespace lyco
