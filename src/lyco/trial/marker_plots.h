#pragma once

#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/trial/layout.h"

namespace lyco {

/// Gives each plot a part on every filmed face that shows both its markers. A marker's `row` is its
/// face. A plot that lacks a face, or whose place is not certain, gets a `problem`.
Layout place_between_markers(Layout layout, const std::vector<PlacedMarker>& markers,
                             std::vector<std::string>& warnings);

}  // namespace lyco
