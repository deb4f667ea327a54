#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "lyco/io/labels/labels.h"
#include "lyco/report/colours.h"

namespace lyco {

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
