#pragma once

#include <vector>

#include "lyco/tracking/face.h"

namespace lyco {

/// Leaves one track for each fruit of a face. Cameras overlap, and a later pass is matched to the
/// first even if its zero has moved; its poses move with it.
void join_paths(Face& face, Findings& findings);

/// Where both faces of one row show the very same fruit, each stays on the face that saw it better.
/// Both have been through `join_paths`. Returns how many there were.
int join_faces(Face& first, Face& second);

}  // namespace lyco
