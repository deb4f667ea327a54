#pragma once

#include <cstdint>

#include "lyco/io/labels/labels.h"

namespace lyco {

struct SplitOptions {
  double val_share = 1.0 / 3;  ///< The paper's.
  int neighbours = 1;  ///< Runs of this many frames of a camera, in order of name, stay together.
  std::uint64_t seed = 0;
};

struct Split {
  Labels train;
  Labels val;
};

/// Splits each camera's images at random, so that every camera with two or more images is on both
/// sides.
Split split_labels(const Labels& labels, const SplitOptions& options);

}  // namespace lyco
