#pragma once

#include <deque>
#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/tracking/track.h"

namespace lyco {

/// One side of one row, with all that was seen of it.
struct Face {
  std::string row;
  std::string side;
  int facing = 1;
  std::deque<Path> paths;
  /// For each path, until `join_paths` leaves one list for all.
  std::vector<std::vector<Track>> tracks;
  bool to_scale = true;
  bool scaled_by_markers = false;
};

/// What is found beside the fruit.
struct Findings {
  std::vector<Doubt> doubts;
  std::vector<std::string> warnings;
  std::vector<PlacedMarker> markers;
  std::vector<Camera> cameras;  ///< A trolley's, with the angles that the run showed.
};

}  // namespace lyco
