#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

// An image is 8-bit RGB, and upright.
//
// A depth image is aligned to its colour image, has one channel, and is zero without a reading:
//   CV_16U  distances, in the camera's depth_unit_mm
//   CV_32F  distances in metres
//   CV_8U   a picture as in the paper: brighter is nearer, on no known scale
// An empty cv::Mat stands for no depth.

namespace lyco {

inline constexpr int kMaxImageSide = 65'500;
inline constexpr std::int64_t kMaxImagePixels = 250'000'000;

struct Pixels {
  cv::Mat colour;
  cv::Mat depth;
};

/// Refuses a size that is empty or past the limits.
cv::Size checked_image_size(double width, double height);

/// Averages where it shrinks, and interpolates where it enlarges.
void resize_image(const cv::Mat& image, cv::Mat& resized, cv::Size size);

/// `size` times `factor`, rounded, and at least one pixel.
cv::Size scale_size(cv::Size size, double factor);

/// A copy of floating-point depth as CV_32F, with zero for all that is no distance.
cv::Mat clean_metres(const cv::Mat& depth);

}  // namespace lyco
