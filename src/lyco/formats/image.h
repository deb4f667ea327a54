#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "lyco/formats/files.h"

// An image is 8-bit RGB, and upright: its EXIF orientation has been applied.
// Errors give the cause alone; the caller names the file.

namespace lyco {

inline constexpr int kMaxImageSide = 65'500;
inline constexpr std::int64_t kMaxImagePixels = 250'000'000;

/// Refuses a size that is empty or past the limits.
cv::Size checked_image_size(double width, double height);

/// True for the names of photo formats, those that lyco cannot decode too, so that they fail by
/// name rather than being passed over.
bool is_image_name(const fs::path& path);

cv::Mat decode_image(std::string_view bytes);
cv::Mat read_image(const fs::path& path);
/// The upright size. For a JPEG file this decodes nothing.
cv::Size image_size(std::string_view bytes);

/// `extension` is ".jpg" or ".png"; `image` may have a single channel too.
std::string encode_image(const cv::Mat& image, const std::string& extension);

/// Averages where it shrinks, and interpolates where it enlarges.
void resize_image(const cv::Mat& image, cv::Mat& resized, cv::Size size);
/// `size` times `factor`, rounded, and at least one pixel.
cv::Size scale_size(cv::Size size, double factor);

}  // namespace lyco
