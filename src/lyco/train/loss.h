#pragma once

#include "lyco/core/random.h"
#include "lyco/train/dataset.h"
#include "lyco/train/torch_network.h"

namespace lyco {

/// Runs both graphs of a `model` with a dense head on `crops` with `weights`, and returns the
/// weighted losses as one vector, in the order of kLossNames. Only outlined fruit reach the mask
/// head.
at::Tensor compute_losses(const Model& model, const TorchWeights& weights,
                          const std::vector<Example>& crops, const ForwardOptions& options,
                          Random& random);

}  // namespace lyco
