#include "lyco/formats/image.h"

#include <algorithm>
#include <array>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/formats/jpeg.h"
#include "lyco/formats/opencv_decoder.h"

namespace lyco {

cv::Size checked_image_size(double width, double height) {
  if (width < 1 || height < 1 || std::max(width, height) > kMaxImageSide ||
      width * height > kMaxImagePixels) {
    throw Error("a size of {}x{} is outside the limits (1 to {} pixels a side, {} megapixels)",
                width, height, kMaxImageSide, kMaxImagePixels / 1'000'000);
  }
  return {cvRound(width), cvRound(height)};
}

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

void resize_image(const cv::Mat& image, cv::Mat& resized, cv::Size size) {
  // OpenCV averages quickly only by whole factors: halve, then interpolate the rest of the way.
  cv::Mat source = image;
  while (source.cols >= 2 * size.width && source.rows >= 2 * size.height) {
    const cv::Size half = source.size() / 2;
    cv::Mat halved = half == size ? resized : cv::Mat();
    cv::resize(source, halved, half, 0, 0, cv::INTER_AREA);
    source = halved;
  }
  if (source.data != resized.data) cv::resize(source, resized, size, 0, 0, cv::INTER_LINEAR);
}

cv::Size scale_size(cv::Size size, double factor) {
  return {std::max(cvRound(size.width * factor), 1), std::max(cvRound(size.height * factor), 1)};
}

}  // namespace lyco
