#pragma once

#include "lyco/engine/precision.h"
#include "lyco/io/labels/labels.h"
#include "lyco/net/model.h"
#include "lyco/train/history.h"

namespace lyco {

enum class ScoreCut : std::uint8_t {
  kTheModels,
  kBest,  ///< The lowest that gives about the best near-fruit and all-fruit F1 together.
};

/// Runs `model` on `truth`'s images as `lyco detect` does, and scores it as `lyco eval` does.
Metrics validate(const Model& model, const Labels& truth, ScoreCut cut, Device device);

}  // namespace lyco
