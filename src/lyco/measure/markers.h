#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/marker.h"

// Printed tags of OpenCV's DICT_APRILTAG_36h10.

namespace lyco {

/// Their numbers run from 0 to one less.
inline constexpr int kMarkerCount = 2320;
/// Along a side of the black square.
inline constexpr int kMarkerCells = 8;

/// Those that show whole, by number, and are at least a thirtieth of the image's long side wide.
/// Pixel centres are at halves, as in Box and Mask.
std::vector<MarkerSighting> find_markers(const cv::Mat& rgb);

/// The black square of a tag, with a pixel for each cell: 0 or 255.
cv::Mat_<uchar> marker_cells(int id);

}  // namespace lyco
