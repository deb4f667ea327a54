#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/core/random.h"

namespace lyco::sim {

/// Noise of deviation about 1, in which pixels less than `grain` apart are alike.
cv::Mat_<float> smooth_noise(cv::Size size, double grain, Random& random);

}  // namespace lyco::sim
