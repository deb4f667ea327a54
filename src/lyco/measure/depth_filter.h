#pragma once

#include <algorithm>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "lyco/core/camera.h"
#include "lyco/core/mask.h"

// Depth images are those of core/image.h, at the masks' image size.

namespace lyco {

/// Fruit that a camera can size lie between these; a unit that is wrong tenfold puts most outside.
inline constexpr double kNearestFruitMm = 120;
inline constexpr double kFarthestFruitMm = 3000;

/// No tomato is smaller or larger.
inline constexpr double kSmallestFruitMm = 3;
inline constexpr double kLargestFruitMm = 200;

/// How far stereo matching smears depth over an edge: 6 pixels of 1280.
inline int bleeding_px(cv::Size image_size) {
  return std::max(cvRound(0.0047 * std::max(image_size.width, image_size.height)), 1);
}

/// The camera's focal length, or else that of an ordinary lens.
inline double focal_px_of(const Camera& camera, cv::Size image_size) {
  return camera.fx > 0 ? camera.fx : 0.75 * std::max({image_size.width, image_size.height, 1});
}

/// `depth` with 0 in place of 65535, which some cameras write for no reading.
cv::Mat without_saturation(const cv::Mat& depth);

/// The millimetres that one step of `depth` stands for; unknown for an 8-bit picture, or no depth.
std::optional<double> depth_scale_mm(const cv::Mat& depth, const Camera& camera);

/// The median over the mask without its holes, in the image's own unit; unknown if all are holes.
std::optional<double> median_depth(const cv::Mat& depth, const Mask& mask);

/// Refuses a depth image on which the camera's cut-off cannot be used, such as an 8-bit picture
/// with `foreground_mm`.
void require_usable_cut_off(const cv::Mat& depth, const Camera& camera);

/// The depth filter: whether the fruit hangs in the near row. Unknown where it has no depth or the
/// camera no cut-off; such a fruit is kept.
std::optional<bool> is_foreground(const cv::Mat& depth, const Mask& mask, const Camera& camera);
/// The same, given the mask's `median_depth`.
std::optional<bool> is_foreground(const cv::Mat& depth, const Mask& mask, const Camera& camera,
                                  std::optional<double> median);

}  // namespace lyco
