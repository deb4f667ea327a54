#pragma once

#include <cstdint>
#include <vector>

#include "lyco/net/model.h"

namespace lyco {

/// The `fast` architecture with random weights.
Model make_fast_model(const std::vector<FruitClass>& classes, std::uint64_t seed);

/// Gives `model` another list of classes. It keeps what it has learnt of those whose names stay.
void replace_classes(Model& model, const std::vector<FruitClass>& classes);

}  // namespace lyco
