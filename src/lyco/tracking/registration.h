#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lyco/tracking/track.h"

// Finds the same fruit in two sets of tracks that lie apart by an unknown offset, which changes
// slowly along the row. A pair is believed by how well its neighbours pair up at the same offset.

namespace lyco {

/// How the second set may lie against the first.
struct Reach {
  cv::Vec3d offset_mm;  ///< Its largest offset along each axis.
  /// Which tracks may be paired; by default any.
  std::function<bool(const Track& first, const Track& second)> allows;
};

struct Registration {
  struct Pair {
    int first = 0;
    int second = 0;
    cv::Vec3d offset_mm;  ///< From the first's centre to the second's.
  };

  std::vector<Pair> pairs;  ///< By the second's x.
  std::vector<double> second_x_mm;

  /// Of the pairs around that place of the second set; unknown without any.
  std::optional<cv::Vec3d> offset_near(double x_mm) const;
};

/// Both sets are sorted by x. They may be one and the same.
Registration register_tracks(const std::vector<Track>& first, const std::vector<Track>& second,
                             const Reach& reach);

void sort_along_row(std::vector<Track>& tracks);

}  // namespace lyco
