#pragma once

#include <optional>
#include <string>

#include "lyco/core/mask.h"

namespace lyco {

struct FruitClass {
  std::string name;
  bool ripe = false;

  bool operator==(const FruitClass&) const = default;
};

/// One fruit seen in one image.
struct Fruit {
  Mask mask;            ///< At the image's full size.
  double score = 0;     ///< From 0 to 1, to five decimals.
  int class_index = 0;  ///< Into the model's classes.
  /// The share of the mask that is red by the paper's colour rule; unknown in a grey image.
  std::optional<float> red_fraction;
  std::optional<bool> ripe;
};

}  // namespace lyco
