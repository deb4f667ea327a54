#pragma once

#include <vector>

#include "lyco/core/mask.h"

namespace lyco {

struct OutlinePoint {
  cv::Point2d at;      ///< On the mask's edge, to a fraction of a pixel.
  cv::Point2d normal;  ///< Outwards, of length 1.
  /// False where the edge is known to be that of something in front of the fruit.
  bool free = true;
};

struct Outline {
  std::vector<OutlinePoint> points;  ///< In order around each piece.
  double spacing_px = 0;             ///< The length of edge that each stands for.
};

/// Some dozens of evenly spread points around the mask's pieces, however large they are. A speck
/// has none.
Outline sample_outline(const Mask& mask);

}  // namespace lyco
