#pragma once

#include "lyco/simulate/greenhouse.h"

namespace lyco::sim {

/// Hangs a marker at each edge of each plot, to show to both aisles, and takes off the leaflets
/// that would hide it.
void hang_markers(Greenhouse& greenhouse);

}  // namespace lyco::sim
