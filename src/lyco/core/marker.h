#pragma once

#include <array>
#include <opencv2/core/types.hpp>

namespace lyco {

/// A printed tag of OpenCV's DICT_APRILTAG_36h10, in one image.
struct MarkerSighting {
  int id = 0;
  /// Of its black square, in pixels: clockwise from the tag's own top left.
  std::array<cv::Point2f, 4> corners;
};

}  // namespace lyco
