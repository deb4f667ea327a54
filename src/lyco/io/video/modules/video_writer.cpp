#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "lyco/core/error.h"
#include "lyco/io/video/modules/entries.h"

namespace lyco {
namespace {

class Mpeg4Writer : public VideoWriter {
 public:
  Mpeg4Writer(const fs::path& path, cv::Size size, double frames_per_s)
      : writer_(fs::absolute(path).string(), cv::CAP_FFMPEG,
                cv::VideoWriter::fourcc('m', 'p', '4', 'v'), frames_per_s, size) {
    if (!writer_.isOpened()) throw Error("cannot be written as a video");
  }

  void add(const cv::Mat& image) override {
    cv::cvtColor(image, bgr_, cv::COLOR_RGB2BGR);
    writer_.write(bgr_);
  }

 private:
  cv::VideoWriter writer_;
  cv::Mat bgr_;
};

}  // namespace
}  // namespace lyco

lyco::VideoWriter* lyco_create(const lyco::fs::path& path, cv::Size size, double frames_per_s) {
  return new lyco::Mpeg4Writer(path, size, frames_per_s);
}
