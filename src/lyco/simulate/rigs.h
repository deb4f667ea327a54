#pragma once

#include <string>

#include "lyco/core/camera.h"

namespace lyco::sim {

/// `paper`, `overlapping`, or a rig.toml whose cameras each have a size and intrinsics and look at
/// one side of the aisle.
Rig load_rig(const std::string& name_or_file);

}  // namespace lyco::sim
