#pragma once

#include <optional>

#include "lyco/measure/measurement.h"
#include "lyco/measure/outline.h"

namespace lyco {

/// The circle that follows the most of the free outline and leaves none of the rest outside, since
/// whatever hides a fruit only takes away from it. An oval fruit gets the circle of the sphere with
/// its volume. Nothing if no arc is to be found. `up` is the vertical as it shows in the image: of
/// length 1, or less where it points away.
std::optional<Disc> fit_circle(const Outline& outline, cv::Point2d up);

}  // namespace lyco
