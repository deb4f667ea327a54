#pragma once

#include <vector>

#include "lyco/tracking/face_map.h"

namespace lyco {

/// A map that the fruit keep consistent has the cameras' scale, which is good to about a per cent:
/// a metre along a real row. So the reported positions rule in the long run, unless the wheel
/// plainly slipped. A map without depth has no scale of its own, and they always rule.
struct Anchors {
  /// For each viewpoint: how far the map there lies ahead of the row.
  std::vector<double> lead_mm;
  /// The most by which any position was taken to be wrong for good.
  double slip_mm = 0;
};

Anchors anchor_to_row(const FaceMap& map);

}  // namespace lyco
