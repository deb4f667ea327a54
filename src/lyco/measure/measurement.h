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
///
/// Depth bleeds from a leaf into the gap beside it, so a far fruit in that gap seems near. A fruit
/// gets a sphere, and is known to be in the foreground, only if readings well inside its mask bear
/// out its median depth. A sphere has a size that a tomato can have.
void measure(std::vector<Detection>& detections, const cv::Mat& depth, const Camera& camera,
             Discs discs = Discs::kAlways);

/// Whether the depths of a fruit with a sphere differ by more than a ball's can.
bool has_uneven_depth(const Detection& fruit, const cv::Mat& depth);

}  // namespace lyco
