#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "lyco/core/detection.h"
#include "lyco/measure/outline.h"

namespace lyco {

/// Tells a fruit's own edge from that of the image, or of a leaf or fruit in front of it.
class Occlusion {
 public:
  /// `depth` is metric or empty, and `medians` has each fruit's `median_depth` in it. All three
  /// must outlive this.
  Occlusion(const std::vector<Detection>& fruit, const cv::Mat& depth,
            const std::vector<std::optional<double>>& medians, double focal_px);

  /// The outline of one fruit, with the points that are not its own marked.
  Outline outline(std::size_t index) const;

 private:
  const std::vector<Detection>& fruit_;
  const cv::Mat& depth_;
  const std::vector<std::optional<double>>& medians_;
  double focal_px_;
  std::vector<std::vector<const Mask*>> nearer_neighbours_;
};

bool holds(const Mask& mask, cv::Point pixel);

/// The depth image's value, or 0 outside it.
double reading_at(const cv::Mat& depth, cv::Point2d point);

}  // namespace lyco
