#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lyco/core/date.h"
#include "lyco/core/image.h"
#include "lyco/io/files.h"

// Images are as core/image.h has them: upright, and in sRGB whatever the file's colour profile.
// A file's content says what its format is. Errors give the cause alone; the caller names the file.

namespace lyco {

/// True for the names of photo formats, those that lyco cannot decode too, so that they fail by
/// name rather than being passed over.
bool is_image_name(const fs::path& path);
/// Of a camera's raw file, which lyco cannot decode.
bool is_raw_name(const fs::path& path);
/// Whether the file starts as a picture does, whatever its name.
bool holds_image(const fs::path& path);

cv::Mat decode_image(std::string_view bytes);
cv::Mat read_image(const fs::path& path);

/// The pages to give to `read_page`, for a TIFF file of which `read_image` would miss some.
std::vector<int> pages_of(const fs::path& path);
cv::Mat read_page(const fs::path& path, int page);

/// When the photo was taken, if the file says so. This decodes nothing.
std::optional<Time> photo_time(const fs::path& path);

/// The upright size. For a JPEG file this decodes nothing.
cv::Size image_size(std::string_view bytes);

/// `extension` is ".jpg" or ".png"; `image` may have a single channel too, as depth has.
std::string encode_image(const cv::Mat& image, const std::string& extension);

}  // namespace lyco
