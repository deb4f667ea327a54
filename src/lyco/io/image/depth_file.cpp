#include "lyco/io/image/depth_file.h"

#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <span>

#include "lyco/core/error.h"
#include "lyco/io/image/jpeg.h"
#include "lyco/io/image/opencv_decoder.h"

namespace lyco {
namespace {

cv::Mat one_channel(const cv::Mat& image) {
  if (image.channels() == 1) return image;
  std::vector<cv::Mat> channels;
  cv::split(image, channels);
  if (cv::norm(channels[0], channels[1], cv::NORM_INF) > 0 ||
      cv::norm(channels[0], channels.at(2), cv::NORM_INF) > 0) {
    throw Error(
        "is a coloured picture, from which no distance can be recovered; save the depth itself, "
        "as 16-bit PNG");
  }
  return channels[0];
}

}  // namespace

cv::Mat read_depth(const fs::path& path) {
  const std::string bytes = read_file(path);
  if (is_jpeg(bytes)) {
    throw Error("is a JPEG picture, which cannot hold depth; save the depth itself, as 16-bit PNG");
  }
  cv::Mat depth = one_channel(decode_with_opencv(bytes, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR));
  if (depth.type() == CV_32F || depth.type() == CV_64F) return clean_metres(depth);
  // Some tools save whole numbers with a sign, or in 32 bits.
  if (depth.type() != CV_8U) depth.convertTo(depth, CV_16U);
  return depth;
}

cv::Mat read_aligned_depth(const fs::path& path, cv::Size colour_size) {
  return within("its depth image " + path.string(), [&] {
    cv::Mat depth = read_depth(path);
    if (depth.size() != colour_size) {
      throw Error("is {}x{}, and the colour image {}x{}; align depth to colour before saving it",
                  depth.cols, depth.rows, colour_size.width, colour_size.height);
    }
    return depth;
  });
}

}  // namespace lyco
