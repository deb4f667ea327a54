#pragma once

#include <array>
#include <optional>
#include <span>

#include "lyco/eval/tally.h"

// Chooses a model's default score threshold from labelled images.

namespace lyco {

/// Score cuts are tried in hundredths.
inline constexpr int kCuts = 100;

struct CutTally {
  Tally all;
  Tally near;

  /// The mean of the two F1.
  double merit() const { return (all.f1().value_or(0) + near.f1().value_or(0)) / 2; }
};

/// Of one image, or of several together.
using CutTallies = std::array<CutTally, kCuts>;

CutTallies summed(std::span<const CutTallies> images);

/// The lowest cut with about the best merit. Unknown where nothing is found.
std::optional<int> best_cut(std::span<const CutTallies> images);

/// Whether other images of the same kind would also do better at `cut` than at `other`.
bool is_proven_better(std::span<const CutTallies> images, int cut, int other);

}  // namespace lyco
