#pragma once

#include <cstdint>
#include <vector>

#include "lyco/net/model.h"

// The architectures with one dense head for fruit of every size.

namespace lyco {

/// With random weights.
Model make_fast_model(const std::vector<FruitClass>& classes, std::uint64_t seed);
/// With random weights. Its first three stages are ResNet-18's.
Model make_accurate_model(const std::vector<FruitClass>& classes, std::uint64_t seed);

}  // namespace lyco
