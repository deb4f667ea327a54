#include "lyco/io/image/image_file.h"

#include <algorithm>
#include <array>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/io/image/jpeg.h"
#include "lyco/io/image/opencv_decoder.h"

namespace lyco {

bool is_image_name(const fs::path& path) {
  static constexpr auto kExtensions = std::to_array<std::string_view>(
      {".jpg",  ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp",
       ".bmp",  ".ppm",  ".pgm", ".avif", ".jxl", ".jp2", ".gif",  ".heic",
       ".heif", ".dng",  ".cr2", ".cr3",  ".nef", ".arw"});
  return std::ranges::count(kExtensions, extension_of(path)) > 0;
}

cv::Mat decode_image(std::string_view bytes) {
  if (is_jpeg(bytes)) return decode_jpeg(bytes);
  return decode_with_opencv(bytes, cv::IMREAD_COLOR_RGB);
}

cv::Mat read_image(const fs::path& path) { return decode_image(read_file(path)); }

cv::Size image_size(std::string_view bytes) {
  return is_jpeg(bytes) ? jpeg_size(bytes) : decode_image(bytes).size();
}

std::string encode_image(const cv::Mat& image, const std::string& extension) {
  cv::Mat bgr;
  if (image.channels() == 3) cv::cvtColor(image, bgr, cv::COLOR_RGB2BGR);
  std::vector<int> options;
  if (extension == ".jpg") options = {cv::IMWRITE_JPEG_QUALITY, 85};
  if (extension == ".png" && image.depth() == CV_16U) {
    options = {cv::IMWRITE_PNG_FILTER, cv::IMWRITE_PNG_FILTER_UP};  // Suits smooth depth best.
  }
  std::vector<uchar> bytes;
  cv::imencode(extension, bgr.empty() ? image : bgr, bytes, options);
  return {bytes.begin(), bytes.end()};
}

}  // namespace lyco
