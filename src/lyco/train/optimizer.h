#pragma once

#include "lyco/train/torch_network.h"

namespace lyco {

enum class Rule : std::uint8_t {
  kFrozen,
  /// For hidden kernels (Jordan et al. 2024). It learns this task from less than half the crops
  /// that AdamW needs.
  kMuon,
  kAdam,
  kSgd,  ///< The paper's: momentum 0.9 and a weight decay of 0.001.
};

struct Update {
  Rule rule = Rule::kFrozen;
  double rate = 0;
};

/// Updates the weight `name` from its gradient; `step` counts from 1. Calls for different names may
/// run at once.
void update_weight(const std::string& name, const at::Tensor& gradient, Update update, int step,
                   const TorchWeights& weights, const TorchWeights& moments);

/// Adds zeros for all that `update_weight` keeps of a weight between steps.
void add_moments(const std::string& name, const at::Tensor& weight, Rule rule,
                 TorchWeights& moments);

/// A matrix with the singular vectors of `matrix`, and singular values close to 1.
at::Tensor orthogonalise(const at::Tensor& matrix);

}  // namespace lyco
