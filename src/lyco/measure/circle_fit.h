#pragma once

#include <optional>

#include "lyco/measure/measurement.h"
#include "lyco/measure/outline.h"

namespace lyco {

/// The circle that follows the most of the free outline and leaves none of the rest outside, since
/// whatever hides a fruit only takes away from it. Nothing if no arc is to be found.
std::optional<Disc> fit_circle(const Outline& outline);

}  // namespace lyco
