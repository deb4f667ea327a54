#pragma once

#include <string>
#include <string_view>

#include "lyco/core/image.h"
#include "lyco/io/files.h"

// Images are as core/image.h has them: their EXIF orientation has been applied. Errors give the
// cause alone; the caller names the file.

namespace lyco {

/// True for the names of photo formats, those that lyco cannot decode too, so that they fail by
/// name rather than being passed over.
bool is_image_name(const fs::path& path);

cv::Mat decode_image(std::string_view bytes);
cv::Mat read_image(const fs::path& path);

/// The upright size. For a JPEG file this decodes nothing.
cv::Size image_size(std::string_view bytes);

/// `extension` is ".jpg" or ".png"; `image` may have a single channel too, as depth has.
std::string encode_image(const cv::Mat& image, const std::string& extension);

}  // namespace lyco
