#pragma once

#include "lyco/api/lyco.h"
#include "lyco/detect/finder.h"
#include "lyco/formats/footage.h"
#include "lyco/survey/survey_frame.h"

// From the public types to lyco's own. Each throws std::invalid_argument for what makes no sense.

namespace lyco {

FinderOptions own_options(const api::Options& options);
Camera own_camera(const api::Camera& camera);
Placement own_placement(const api::Place& place);
/// Points at the caller's pixels, unless they are BGR or metres.
Pixels own_pixels(const api::Image& colour, const api::Image& depth, const Camera& camera);

}  // namespace lyco
