#pragma once

#include "lyco/simulate/view.h"

namespace lyco::sim {

/// The view's depth as a stereo camera like the D435 reads it, aligned to the colour image: 16 bits
/// in steps of `unit_mm`, and zero in holes.
cv::Mat measure_depth(const View& view, double unit_mm, Random& random);

/// Depth as the paper's pictures hold it: 8 bits, brighter where nearer, zero in holes.
cv::Mat depth_picture(const cv::Mat& depth, double unit_mm);

}  // namespace lyco::sim
