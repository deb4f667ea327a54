#pragma once

#include <cstdint>
#include <vector>

#include "lyco/net/model.h"

// The architectures with one dense head for fruit of every size.

namespace lyco {

inline constexpr const char* kFast = "fast";
inline constexpr const char* kAccurate = "accurate";
/// The ImageNet weights that `accurate` starts from.
inline constexpr const char* kAccurateBackbone = "timm/resnet18.a1_in1k";

/// With random weights.
Model make_fast_model(const std::vector<FruitClass>& classes, std::uint64_t seed);
/// With random weights. Its first three stages are ResNet-18's.
Model make_accurate_model(const std::vector<FruitClass>& classes, std::uint64_t seed);

}  // namespace lyco
