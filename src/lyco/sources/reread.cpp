#include "lyco/sources/reread.h"

#include <tbb/parallel_for_each.h>

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/video/footage.h"

namespace lyco {
namespace {

/// Reads one file's frames in turn.
class FileFrames {
 public:
  /// Empty if it cannot be read, which the pass that found the fruit has reported.
  cv::Mat read(const SurveyedFrame& frame) {
    try {
      if (!frame.number) return read_image(frame.path);
      if (!footage_) footage_ = open_footage(frame.path);
      const int passed = *frame.number - std::exchange(next_, *frame.number + 1);
      const std::optional<PendingFrame> pending = footage_->skip(passed);
      return pending ? pending->read().colour : cv::Mat();
    } catch (const Error&) {
      return {};
    }
  }

 private:
  std::unique_ptr<Footage> footage_;
  int next_ = 0;
};

}  // namespace

void reread(const std::vector<SurveyedFrame>& frames, const std::vector<int>& wanted,
            const std::function<void(int, const cv::Mat&)>& take) {
  std::vector<std::vector<int>> files;
  for (const int index : wanted) {
    if (files.empty() || frames[files.back().back()].path != frames[index].path)
      files.emplace_back();
    files.back().push_back(index);
  }
  tbb::parallel_for_each(
      files, [&](const std::vector<int>& indices) { reread_in_order(frames, indices, take); });
}

void reread_in_order(const std::vector<SurveyedFrame>& frames, const std::vector<int>& wanted,
                     const std::function<void(int, const cv::Mat&)>& take) {
  FileFrames file;
  for (std::string path; const int index : wanted) {
    if (std::exchange(path, frames[index].path) != frames[index].path) file = {};
    if (const cv::Mat image = file.read(frames[index]); !image.empty()) take(index, image);
  }
}

}  // namespace lyco
