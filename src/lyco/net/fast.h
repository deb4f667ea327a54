#pragma once

#include <cstdint>
#include <vector>

#include "lyco/net/model.h"

namespace lyco {

/// The `fast` architecture with random weights.
Model make_fast_model(const std::vector<FruitClass>& classes, std::uint64_t seed);

}  // namespace lyco
