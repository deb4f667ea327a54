#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

// JPEG goes to libjpeg directly, because OpenCV returns a damaged picture as if it were whole.

namespace lyco {

bool is_jpeg(std::string_view bytes);
cv::Mat decode_jpeg(std::string_view bytes);
cv::Size jpeg_size(std::string_view bytes);

}  // namespace lyco
