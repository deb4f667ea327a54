#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/core/random.h"

namespace lyco {

/// Shows an 8-bit RGB image as another camera might under other light: by flash, in the dark, under
/// grow lamps, blurred, noisy or grey. No hue is turned, but a cast can be so strong that ripeness
/// cannot be told any more. Returns whether it still can.
[[nodiscard]] bool relight(cv::Mat& image, Random& random);

}  // namespace lyco
