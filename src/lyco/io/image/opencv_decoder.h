#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace lyco {

/// `cv::imdecode`, held to lyco's size limits. Every failure is an Error.
cv::Mat decode_with_opencv(std::string_view bytes, int flags);

}  // namespace lyco
