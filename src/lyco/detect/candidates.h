#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/box.h"

namespace lyco {

/// A fruit that the dense head proposes, in the network's pixels.
struct Candidate {
  Box box;
  float score = 0;
  int class_index = 0;
};

/// The cells of the head's box and class maps that reach `min_score`, by falling score.
std::vector<Candidate> decode_candidates(const cv::Mat& boxes, const cv::Mat& classes, int stride,
                                         double min_score);

/// Drops each candidate that overlaps a better one by more than `max_iou`, whatever their classes:
/// one fruit found under two classes is one fruit.
std::vector<Candidate> suppress_overlaps(const std::vector<Candidate>& sorted, double max_iou);

}  // namespace lyco
