#pragma once

#include "lyco/net/model.h"
#include "lyco/onnx/value.h"

namespace lyco::exported {

/// Each has a row for every fruit.
struct FruitValues {
  Value boxes;  ///< Left, top, right and bottom.
  Value scores;
  Value classes;
  Value masks;  ///< Over the boxes.

  FruitValues rows(const Value& numbers) const;
};

/// What `Detector` does without tiles, from an 8-bit image of height x width x 3 that has been
/// scaled. The masks are probabilities, and the fruit come by falling score.
FruitValues find_fruit(const Model& model, const Value& image);

}  // namespace lyco::exported
