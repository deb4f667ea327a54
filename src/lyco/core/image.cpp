#include "lyco/core/image.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <span>

#include "lyco/core/error.h"

namespace lyco {

cv::Size checked_image_size(double width, double height) {
  if (width < 1 || height < 1 || std::max(width, height) > kMaxImageSide ||
      width * height > kMaxImagePixels) {
    throw Error("a size of {}x{} is outside the limits (1 to {} pixels a side, {} megapixels)",
                width, height, kMaxImageSide, kMaxImagePixels / 1'000'000);
  }
  return {cvRound(width), cvRound(height)};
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

cv::Mat clean_metres(const cv::Mat& depth) {
  cv::Mat clean;
  depth.convertTo(clean, CV_32F);
  for (float& metres : std::span(clean.ptr<float>(), clean.total())) {
    if (!std::isfinite(metres) || metres < 0) metres = 0;
  }
  return clean;
}

}  // namespace lyco
