#pragma once

#include <optional>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/tracking/path.h"

namespace lyco {

/// One video's poses, by visual odometry.
struct HandPaths {
  /// One for each shot, which are laid end to end. The row's x runs to the right of an upright
  /// image.
  std::vector<Path> shots;
  std::vector<Doubt> doubts;
};

/// `frames` are a video's keyframes. Its lengths are such that the near foliage is `distance_mm`
/// away.
HandPaths hand_paths(const std::vector<const TrackedFrame*>& frames, const Camera& camera,
                     double distance_mm);

}  // namespace lyco
