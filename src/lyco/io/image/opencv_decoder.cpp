#include "lyco/io/image/opencv_decoder.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"

namespace lyco {
namespace {

/// OpenCV shows a file's size only by allocating its pixels, so the limit is enforced there. If an
/// allocator throws, OpenCV turns to its default one; but it gives up on a step of zero.
class LimitingAllocator : public cv::MatAllocator {
 public:
  cv::Size refused() const { return refused_; }

  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    if (dims != 2 || std::int64_t{sizes[0]} * sizes[1] <= kMaxImagePixels) {
      return cv::Mat::getDefaultAllocator()->allocate(dims, sizes, type, data, step, flags, usage);
    }
    refused_ = {sizes[1], sizes[0]};
    step[1] = 0;
    return &nothing_;
  }
  bool allocate(cv::UMatData* /*data*/, cv::AccessFlag /*flags*/,
                cv::UMatUsageFlags /*usage*/) const override {
    return false;
  }
  void deallocate(cv::UMatData* /*data*/) const override {}

 private:
  mutable cv::Size refused_;
  mutable cv::UMatData nothing_{this};
};

void silence_opencv() {
  [[maybe_unused]] static const auto kEarlierLevel =
      cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
}

}  // namespace

cv::Mat decode_with_opencv(std::string_view bytes, int flags) {
  if (bytes.empty()) throw Error("is empty");
  silence_opencv();
  LimitingAllocator allocator;
  cv::Mat limited;
  limited.allocator = &allocator;
  cv::Mat image;
  bool past_opencv_limit = false;
  try {
    image =
        cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())},
                     flags, &limited);
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) throw;
    past_opencv_limit = error.func == "validateInputImageSize";
  }
  image.allocator = nullptr;
  const cv::Size refused = allocator.refused();
  if (past_opencv_limit) throw Error("has a size outside the limits");
  if (image.empty() && refused.empty()) {
    throw Error("is damaged, or in another format than JPEG, HEIC, PNG, TIFF, WebP, AVIF or BMP");
  }
  const cv::Size size = image.empty() ? refused : image.size();
  checked_image_size(size.width, size.height);
  return image;
}

cv::Mat read_page_with_opencv(const fs::path& path, int page, int flags) {
  silence_opencv();
  std::vector<cv::Mat> pages;
  try {
    cv::imreadmulti(path.string(), pages, page, 1, flags);
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) throw;
  }
  if (pages.empty()) throw Error("has a damaged page");
  return pages.front();
}

}  // namespace lyco
