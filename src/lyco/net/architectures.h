#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lyco/net/model.h"

namespace lyco {

inline constexpr const char* kFast = "fast";
inline constexpr const char* kAccurate = "accurate";

enum class Head : std::uint8_t {
  kDense,    ///< One head gives each cell a score, a box and a class. See dense/network.h.
  kRegions,  ///< Mask R-CNN's, which finds fruit by their class. See maskrcnn/network.h.
};

struct Architecture {
  const char* name;
  Head head;
  /// With random weights.
  Model (*make)(const std::vector<FruitClass>& classes, std::uint64_t seed);
  int resnet_stages;                  ///< How many of a ResNet's four stages its backbone has.
  std::string_view imagenet_weights;  ///< Their name on the hub; empty without a ResNet.
  double paper_rate;                  ///< The learning rate of Afonso et al. 2020, or 0.
};

std::span<const Architecture> architectures();

/// An unknown name is an Error.
const Architecture& architecture_named(std::string_view name);

inline Head head_of(const Model& model) { return architecture_named(model.architecture).head; }

}  // namespace lyco
