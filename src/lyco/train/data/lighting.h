#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/core/random.h"

namespace lyco {

/// Shows an 8-bit RGB image as another camera might under other light: by flash, in the dark, in
/// haze, under grow lamps, blurred, sharpened, noisy, compressed, grey or with its hues turned.
/// `variety`, from 0 to 1, scales how often it goes that far. Returns whether ripeness can still be
/// told from the colours.
[[nodiscard]] bool relight(cv::Mat& image, double variety, Random& random);

}  // namespace lyco
