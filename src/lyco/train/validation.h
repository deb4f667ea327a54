#pragma once

#include "lyco/engine/precision.h"
#include "lyco/io/labels/labels.h"
#include "lyco/net/model.h"
#include "lyco/train/history.h"

namespace lyco {

enum class ScoreCut : std::uint8_t {
  kTheModels,
  kBest,          ///< The lowest that gives about the best near-fruit and all-fruit F1 together.
  kBestIfProven,  ///< That one, if the images show that it beats the model's own.
};

/// Runs `model` on `truth`'s images as `lyco detect` does, and scores it as `lyco eval` does.
Metrics validate(const Model& model, const Labels& truth, ScoreCut cut, Device device);

/// Whether `truth` is no more than what `model` proposed. `figures` are the model's on `truth`.
bool are_own_proposals(const Labels& truth, const Model& model, const Metrics& figures,
                       Device device);

/// Whether the figures fell by more than one fruit of `truth` accounts for.
bool got_worse(const Labels& truth, const Metrics& before, const Metrics& after);

}  // namespace lyco
