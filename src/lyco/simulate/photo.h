#pragma once

#include "lyco/simulate/view.h"

namespace lyco::sim {

/// The view at night under a flash just above the lens, as 8-bit RGB with a sensor's noise.
cv::Mat photograph(const View& view, Random& random);

}  // namespace lyco::sim
