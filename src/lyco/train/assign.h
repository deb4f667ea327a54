#pragma once

#include <vector>

#include "lyco/train/dataset.h"

namespace lyco {

/// A cell of the dense head that is to predict a target.
struct Assignment {
  cv::Point cell;
  int target = 0;
  float quality = 0;  ///< The score that the cell should give.
};

/// Task-aligned assignment (Feng et al. 2021): each fruit takes the cells inside it whose present
/// score and box are best. Its best cell's quality is the best IoU that any of them reaches.
/// `boxes` is the head's box map for one crop.
std::vector<Assignment> assign_cells(const cv::Mat& boxes, int stride,
                                     const std::vector<Target>& targets);

}  // namespace lyco
