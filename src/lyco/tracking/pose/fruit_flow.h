#pragma once

#include <optional>
#include <vector>

#include "lyco/tracking/path.h"

// How a trolley's camera moved between two frames, by their fruit alone.

namespace lyco {

/// The frame's largest fruit, in the row's axes as the rig has them.
std::vector<Ray> constellation_of(const TrackedFrame& frame, const Path& path);

struct FruitFlow {
  /// Along the row and up. Without depth, as if the fruit hung kUsualDistanceMm from the rail.
  cv::Vec2d move_mm;
  bool with_depth = false;
  std::vector<std::pair<Ray, Ray>> pairs;  ///< Before and after.
};

/// Where several moves fit, as among evenly spaced fruit, it takes the nearest to `expected_mm`.
/// Nothing where too few fruit agree.
std::optional<FruitFlow> flow_between(const std::vector<Ray>& before, const std::vector<Ray>& after,
                                      double expected_mm);

}  // namespace lyco
