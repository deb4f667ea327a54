#pragma once

#include "lyco/train/optimizer.h"

namespace lyco {

/// Feature distillation: while a model with a dense head learns its labels, a small projector on one
/// of its layers learns to give the features that a larger network sees in the same crops. That
/// teaches far more about leaves, hands and soil than that they are no fruit.
class Distiller {
 public:
  /// `teacher` holds a DINOv2 as the transformers library stores it, or a lyco model.
  Distiller(const Safetensors& teacher, const Model& student, at::Device device, bool bf16);

  /// The projector's weights, which are learnt with the model's and then dropped.
  const TorchWeights& weights() const { return projector_; }

  /// The node of the student that the projector reads.
  const std::string& layer() const { return layer_; }

  /// The mean cosine distance. `pixels` run from 0 to 1, and `features` are those of `layer()`.
  at::Tensor loss(const at::Tensor& pixels, const at::Tensor& features) const;

 private:
  std::function<at::Tensor(const at::Tensor& pixels)> teacher_;
  std::string layer_;
  TorchWeights projector_;
};

}  // namespace lyco
