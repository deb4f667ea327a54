#pragma once

#include <vector>

#include "lyco/tracking/track.h"

namespace lyco {

/// Follows the fruit along one path, and gives each a track in the row's axes, sorted by x. Where
/// the fruit show that a trolley's wheel slipped, the path's poses are mended too, and `slip_mm`
/// says by how much at most.
struct PathTracks {
  std::vector<Track> tracks;
  double slip_mm = 0;
};

enum class PoseSource : std::uint8_t { kTrolley, kImages, kCaller };

PathTracks track_fruit(Path& path, PoseSource source);

}  // namespace lyco
