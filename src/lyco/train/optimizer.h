#pragma once

#include "lyco/train/torch_network.h"

namespace lyco {

struct Rates {
  double muon = 0;
  double adam = 0;
};

/// Updates the weight `name` from its gradient; `step` counts from 1. Hidden kernels take Muon
/// (Jordan et al. 2024), which learns this task from less than half the crops that AdamW needs.
/// Norms, biases and output layers take Adam. Calls for different names may run at once.
void update_weight(const std::string& name, const at::Tensor& gradient, Rates rates, int step,
                   const TorchWeights& weights, const TorchWeights& moments);

/// Zeros for all that `update_weight` keeps between steps.
TorchWeights initial_moments(const TorchWeights& weights);

/// A matrix with the singular vectors of `matrix`, and singular values close to 1.
at::Tensor orthogonalise(const at::Tensor& matrix);

}  // namespace lyco
