#pragma once

#include "lyco/io/labels/labels.h"
#include "lyco/net/model.h"

namespace lyco {

/// How far a set of boxes can be trusted.
enum class Boxes : std::uint8_t {
  kExact,  ///< Where the teacher disagrees, it is wrong.
  kLoose,  ///< They may be too large, or missing. What is in dispute becomes a crowd region.
};

/// Gives each box of `labels` the outline that `teacher` finds in it, if it finds one. Returns how
/// many boxes got one. Images with outlines of their own stay as they are.
int outline_boxes(const Model& teacher, Boxes boxes, Labels& labels);

}  // namespace lyco
