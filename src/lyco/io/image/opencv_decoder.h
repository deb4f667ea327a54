#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

#include "lyco/core/path.h"

namespace lyco {

/// `cv::imdecode`, held to lyco's size limits. Every failure but a lack of memory is an Error.
cv::Mat decode_with_opencv(std::string_view bytes, int flags);
/// One directory of a TIFF file, whose size the caller has checked.
cv::Mat read_page_with_opencv(const fs::path& path, int page, int flags);

}  // namespace lyco
