#pragma once

#include <optional>
#include <vector>

#include "lyco/tracking/path.h"

namespace lyco {

/// One video's poses, by visual odometry: a path for each shot, which starts at zero. `frames` are
/// its keyframes. The row's x runs to the right of an upright image, and lengths are such that the
/// near foliage is `distance_mm` away.
std::vector<Path> hand_paths(const std::vector<const TrackedFrame*>& frames, const Camera& camera,
                             double distance_mm);

}  // namespace lyco
