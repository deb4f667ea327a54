#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/core/detection.h"

namespace lyco {

/// Fitting a disc takes far longer than the rest.
enum class Discs : std::uint8_t { kAlways, kForSizes };

/// Gives the detections of one image their disc, depth, sphere and `foreground`. `depth` may be
/// empty.
void measure(std::vector<Detection>& detections, const cv::Mat& depth, const Camera& camera,
             Discs discs = Discs::kAlways);

}  // namespace lyco
