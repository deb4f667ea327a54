#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "lyco/io/labels/labels.h"

namespace lyco {

/// RGB. They stand out against leaves and fruit, and from each other for the colour-blind too.
namespace colour {
inline const cv::Vec3b kYellow{255, 221, 0};
inline const cv::Vec3b kCyan{0, 210, 255};
inline const cv::Vec3b kMagenta{255, 50, 200};
inline const cv::Vec3b kWhite{255, 255, 255};
}  // namespace colour

std::string css_colour(const cv::Vec3b& rgb);

/// A copy of an image to draw on, reduced to at most `long_side`.
class Overlay {
 public:
  Overlay(const cv::Mat& image, int long_side);

  /// Outlines the instance's mask, or else its box, and writes `label` on it where that fits.
  void draw(const Instance& instance, const cv::Vec3b& rgb, const std::string& label = "");

  const cv::Mat& picture() const { return picture_; }

 private:
  cv::Mat picture_;
  double scale_;
};

/// A reduced JPEG of `picture` as an address, so that a page can hold it.
std::string embed_picture(const cv::Mat& picture);

}  // namespace lyco
