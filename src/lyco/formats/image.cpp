#include "lyco/formats/image.h"

#include <algorithm>
#include <array>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/formats/jpeg.h"

namespace lyco {
namespace {

/// The size that the decoder on this thread has asked for, while one runs.
thread_local std::optional<cv::Size> requested_size;

/// OpenCV shows a file's size only by allocating its pixels, so the limit is enforced there. This
/// has to be the default allocator, because OpenCV turns to that when another one refuses.
class LimitingAllocator : public cv::MatAllocator {
 public:
  LimitingAllocator() { cv::Mat::setDefaultAllocator(this); }
  LimitingAllocator(const LimitingAllocator&) = delete;
  LimitingAllocator& operator=(const LimitingAllocator&) = delete;
  ~LimitingAllocator() override { cv::Mat::setDefaultAllocator(next_); }

  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    if (requested_size && dims == 2 && std::int64_t{sizes[0]} * sizes[1] > kMaxImagePixels) {
      requested_size = {sizes[1], sizes[0]};
      return nullptr;
    }
    return next_->allocate(dims, sizes, type, data, step, flags, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return next_->allocate(data, flags, usage);
  }
  void deallocate(cv::UMatData* data) const override { next_->deallocate(data); }

 private:
  cv::MatAllocator* next_ = cv::Mat::getDefaultAllocator();
};

cv::Mat decode_with_opencv(std::string_view bytes) {
  static LimitingAllocator allocator;
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  requested_size.emplace();
  cv::Mat image;
  bool past_opencv_limit = false;
  try {
    image =
        cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())},
                     cv::IMREAD_COLOR);
  } catch (const cv::Exception& error) {
    past_opencv_limit = error.func == "validateInputImageSize";
  }
  const cv::Size refused = std::exchange(requested_size, std::nullopt).value_or(cv::Size());
  if (past_opencv_limit) throw Error("has a size outside the limits");
  if (image.empty() && refused.empty()) {
    throw Error("is damaged, or in another format than JPEG, PNG, TIFF, WebP or BMP");
  }
  const cv::Size size = image.empty() ? refused : image.size();
  checked_image_size(size.width, size.height);
  return image;
}

}  // namespace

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
  if (bytes.empty()) throw Error("is empty");
  if (is_jpeg(bytes)) return decode_jpeg(bytes);
  cv::Mat image = decode_with_opencv(bytes);
  cv::cvtColor(image, image, cv::COLOR_BGR2RGB);
  return image;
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
