#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/net/maskrcnn/pyramid.h"

// From Mask R-CNN's outputs to boxes, for detection and training alike.

namespace lyco {

/// Gives a box as a shift of a reference box's centre, in shares of its sides, and as the
/// logarithms of how its sides grow.
struct BoxCoder {
  double shift_weight;
  double growth_weight;

  std::array<float, 4> encode(const Box& box, const Box& reference) const;
  Box decode(const float* deltas, const Box& reference) const;
};

inline constexpr BoxCoder kAnchorCoder{1, 1};
inline constexpr BoxCoder kRegionCoder{10, 5};

struct ScoredBox {
  Box box;
  float score = 0;
};

Box clip_box(const Box& box, cv::Size picture);

/// Non-maximum suppression: by falling score, the boxes that overlap no better one that stays by
/// more than `max_iou`, which is at least a half.
std::vector<ScoredBox> suppress_overlaps(std::vector<ScoredBox> boxes, double max_iou);

/// The proposal graph's outputs for each level.
using ProposalMaps = std::vector<std::vector<cv::Mat>>;

/// The best `count` boxes within `picture`, from the best `count` anchors of each level.
std::vector<Box> propose_regions(const Pyramid& pyramid, const ProposalMaps& maps, cv::Size picture,
                                 int count);

}  // namespace lyco
