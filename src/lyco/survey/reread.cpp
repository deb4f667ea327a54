#include "lyco/survey/reread.h"

#include <tbb/parallel_for_each.h>

#include "lyco/core/error.h"
#include "lyco/formats/footage.h"
#include "lyco/formats/image.h"

namespace lyco {
namespace {

/// Reads one file's frames in turn.
class FileFrames {
 public:
  /// Empty if it cannot be read, which the pass that found the fruit has reported.
  cv::Mat read(const WantedFrame& frame) {
    try {
      if (!is_footage_name(frame.path)) return read_image(frame.path);
      if (!footage_) footage_ = open_footage(frame.path);
      while (const std::optional<Shot> shot = footage_->next()) {
        if (next_++ == frame.place) return shot->develop().colour;
      }
      return {};
    } catch (const Error&) {
      return {};
    }
  }

 private:
  std::unique_ptr<Footage> footage_;
  std::size_t next_ = 0;
};

}  // namespace

void reread(const std::vector<WantedFrame>& wanted,
            const std::function<void(int, const cv::Mat&)>& take) {
  std::vector<std::vector<WantedFrame>> files;
  for (const WantedFrame& frame : wanted) {
    if (files.empty() || files.back().back().path != frame.path) files.emplace_back();
    files.back().push_back(frame);
  }
  tbb::parallel_for_each(files, [&](const std::vector<WantedFrame>& frames) {
    FileFrames file;
    for (const WantedFrame& frame : frames) {
      if (const cv::Mat image = file.read(frame); !image.empty()) take(frame.number, image);
    }
  });
}

}  // namespace lyco
