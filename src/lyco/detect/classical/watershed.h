#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace lyco {

using Contour = std::vector<cv::Point>;

/// Floods `colours` (8-bit, three channels) from the minima of their `gradient`, then joins
/// neighbouring basins two at a time, across the weakest border first. Returns the outlines of the
/// compact regions that arise on the way, so one may lie within another.
std::vector<Contour> watershed_outlines(const cv::Mat& colours, const cv::Mat_<float>& gradient);

}  // namespace lyco
