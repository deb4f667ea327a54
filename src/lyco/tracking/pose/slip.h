#pragma once

#include <vector>

#include "lyco/tracking/path.h"

namespace lyco {

/// Fruit with depth measure the trolley's way too, to about a per cent: a metre along a real row.
/// So the reported positions rule in the long run, unless they part from the fruit by more than
/// that, or in a jump. Moves the path's poses by such slips, and returns the largest. `mapped` has
/// the poses that the fruit gave.
double mend_slip(Path& path, const std::vector<cv::Affine3d>& mapped);

}  // namespace lyco
