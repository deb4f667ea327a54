#pragma once

#include "lyco/core/counted.h"
#include "lyco/measure/ripeness.h"
#include "lyco/tracking/track.h"

namespace lyco {

/// The size, ripeness, quality and views of one fruit, from all its sightings. Its place is left to
/// the caller. With `sized_by_parallax`, a fruit without depth is sized by its triangulated
/// distance.
CountedFruit fuse(const Track& track, const Grader& grader, bool sized_by_parallax);

}  // namespace lyco
