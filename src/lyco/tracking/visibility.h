#pragma once

#include <vector>

#include "lyco/tracking/track.h"

namespace lyco {

/// Fills in `found`, `missed` and `found_in_a_row` of one path's tracks. Frames from about one
/// place all tell the same, so neither a pause nor the frame rate changes these. `poses` are the
/// path's, in the tracks' axes.
void count_standpoints(std::vector<Track>& tracks, const std::vector<cv::Affine3d>& poses);

}  // namespace lyco
