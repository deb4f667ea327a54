#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace lyco {

/// A stretch of even colour, and what speaks for or against its being a fruit.
struct ColourRegion {
  std::vector<cv::Point> outline;
  double radius = 0;     ///< Of the circle that best fits the outline, over the image's long side.
  double on_circle = 0;  ///< The share of the outline that lies on that circle.
  double of_circle = 0;  ///< The share of the circle that the outline follows.
  double edge = 0;       ///< The mean gradient of the colour along the outline.
  double roughness = 0;  ///< The mean fine detail of the lightness inside, in Lab units.
  double glint = 0;      ///< How far its brightest spot stands out, in Lab units.
  cv::Vec3d colour;      ///< Its mean, in CIE Lab.
};

/// The roughly circular regions of a watershed, from fine to coarse, so a fruit may come more than
/// once. `image` is 8-bit RGB.
std::vector<ColourRegion> find_colour_regions(const cv::Mat& image);

}  // namespace lyco
