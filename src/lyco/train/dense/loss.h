#pragma once

#include "lyco/core/random.h"
#include "lyco/train/dense/assign.h"
#include "lyco/train/torch_network.h"

namespace lyco {

/// Crops of one size for a model with a dense head, with all of their targets that does not depend
/// on the weights.
class DenseBatch {
 public:
  /// `model` outlives the batch.
  DenseBatch(const Model& model, const std::vector<Example>& crops, at::Device device,
             Random& random);

  /// Runs both graphs, and returns the weighted losses as one vector, in the order of kLossNames.
  /// Only outlined fruit reach the mask head.
  at::Tensor losses(const TorchWeights& weights, const ForwardOptions& options) const;

 private:
  void choose_windows(const std::vector<Example>& crops, Random& random);
  at::Tensor mask_loss(const TorchWeights& weights, const at::Tensor& features,
                       const ForwardOptions& options) const;

  const Model* model_;
  at::Device device_;
  at::Tensor pixels_;
  /// For every cell, the size in strides under which a fruit there may be unlabelled.
  at::Tensor doubts_;
  CandidateCells candidates_;
  std::vector<Window> windows_;
  at::Tensor masks_;  ///< What the mask head should give in each of the windows.
};

}  // namespace lyco
