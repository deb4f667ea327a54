#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

// JPEG goes to libjpeg directly, because OpenCV returns a damaged picture as if it were whole.

namespace lyco {

bool is_jpeg(std::string_view bytes);
cv::Mat decode_jpeg(std::string_view bytes);
cv::Size jpeg_size(std::string_view bytes);

/// EXIF's number for how the picture is stored: 1 is upright, and from 5 on the sides are swapped.
/// It is 1 for bytes of another format.
int jpeg_orientation(std::string_view bytes);
/// Where a point of the stored picture lies in the upright one.
cv::Point2d upright_point(cv::Point2d stored, int orientation, cv::Size upright_size);
/// Makes every reader take the picture as it is stored.
void drop_orientation(std::string& bytes);

}  // namespace lyco
