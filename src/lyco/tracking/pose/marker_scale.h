#pragma once

#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/tracking/path.h"

// The markers of the near row, in a video's shots. `marker_mm` is the side of their black squares.

namespace lyco {

/// Turns the shots' lengths into millimetres, from marker to marker, which also takes out the drift
/// of their scale. Returns false, and changes nothing, if no marker could be measured and believed.
bool scale_by_markers(std::vector<Path>& shots, double marker_mm,
                      std::vector<std::string>& warnings);

/// Each sheet where the camera first passed it, which is how fruit are placed too.
std::vector<PlacedMarker> place_markers(const Path& shot, double marker_mm);

}  // namespace lyco
