#pragma once

#include <vector>

#include "lyco/tracking/face_map.h"

namespace lyco {

/// What is taken for one object.
struct Identity {
  const Track* track = nullptr;  ///< The best of its tracks, which says where it is.
  std::vector<int> views;        ///< One for each frame that shows it, the best first.
  std::vector<int> repeats;      ///< Further views in those frames: pieces, or a second class.
};

/// Joins the tracks that claim the same space, since two fruit cannot.
std::vector<Identity> join_tracks(const FaceMap& map);

}  // namespace lyco
