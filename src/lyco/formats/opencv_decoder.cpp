#include "lyco/formats/opencv_decoder.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <optional>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/formats/image.h"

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

}  // namespace

cv::Mat decode_with_opencv(std::string_view bytes, int flags) {
  if (bytes.empty()) throw Error("is empty");
  static LimitingAllocator allocator;
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  requested_size.emplace();
  cv::Mat image;
  bool past_opencv_limit = false;
  try {
    image = cv::imdecode(
        {reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())}, flags);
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

}  // namespace lyco
