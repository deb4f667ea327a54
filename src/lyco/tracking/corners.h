#pragma once

#include <complex>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

namespace lyco {

/// Corners of an image, and how it looks around each.
struct Corners {
  std::vector<cv::Point2d> places;  ///< From the image's centre, in units of its long side.
  cv::Mat descriptors;
};

/// Any number of threads may call it at once.
Corners find_corners(const cv::Mat& image);

/// Takes the near foliage from its place in one frame to that in the frame before: times `turn`,
/// as complex numbers, and then plus `shift`.
struct ImageFlow {
  std::complex<double> turn = 1;
  cv::Point2d shift;
};

/// For a camera that moves about sideways. Nothing where too few corners agree.
std::optional<ImageFlow> flow_between(const Corners& before, const Corners& after);

}  // namespace lyco
