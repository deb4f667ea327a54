#include "lyco/detect/candidates.h"

#include <algorithm>
#include <cmath>

#include "lyco/net/model.h"

namespace lyco {

std::vector<Candidate> decode_candidates(const cv::Mat& boxes, const cv::Mat& classes, int stride,
                                         double min_score) {
  const double min_logit = std::log(min_score / (1 - min_score));
  std::vector<Candidate> candidates;
  for (int y = 0; y < boxes.rows; ++y) {
    for (int x = 0; x < boxes.cols; ++x) {
      const auto* cell = boxes.ptr<float>(y, x);
      if (!(cell[0] >= min_logit)) continue;
      const auto* logits = classes.ptr<float>(y, x);
      const auto likeliest = std::max_element(logits, logits + classes.channels()) - logits;
      candidates.push_back({.box = decode_box(cell, cell_centre(x, y, stride), stride),
                            .score = sigmoid(cell[0]),
                            .class_index = static_cast<int>(likeliest)});
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  return candidates;
}

std::vector<Candidate> suppress_overlaps(const std::vector<Candidate>& sorted, double max_iou) {
  std::vector<Candidate> kept;
  for (const Candidate& candidate : sorted) {
    const auto covers = [&](const Candidate& better) {
      return iou(better.box, candidate.box) > max_iou;
    };
    if (std::ranges::none_of(kept, covers)) kept.push_back(candidate);
  }
  return kept;
}

}  // namespace lyco
