#pragma once

#include "lyco/core/counted.h"
#include "lyco/measure/ripeness.h"
#include "lyco/tracking/identities.h"

namespace lyco {

/// The size, ripeness, quality and views of one fruit, from all its sightings. Its place is left
/// to the caller.
CountedFruit fuse(const Identity& identity, const FaceMap& map, const Grader& grader);

/// The USDA's colour stage of a fruit of which this share is red by the paper's rule.
const char* usda_stage(float red_fraction);

}  // namespace lyco
