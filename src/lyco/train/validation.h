#pragma once

#include "lyco/labels/labels.h"
#include "lyco/net/model.h"
#include "lyco/train/history.h"

namespace lyco {

/// Runs `model` on `truth`'s images as `lyco detect` does, and scores it as `lyco eval` does, at
/// the score cut that gives the best near-fruit and all-fruit F1 together.
Figures validate(const Model& model, const Labels& truth);

}  // namespace lyco
