#pragma once

#include "lyco/train/torch_network.h"

namespace lyco {

/// The vision transformer DINOv2 (Oquab et al. 2023), to be run but not trained.
class DinoV2 {
 public:
  /// `tensors` have the names of the transformers library.
  DinoV2(const Tensors& tensors, at::Device device, at::ScalarType type);

  std::int64_t width() const;
  /// A map of `rows` by `columns` over each of `pixels`, whose values run from 0 to 1.
  at::Tensor features(const at::Tensor& pixels, std::int64_t rows, std::int64_t columns) const;

 private:
  const at::Tensor& weight(const std::string& name) const;
  at::Tensor linear(const at::Tensor& tokens, const std::string& name) const;
  at::Tensor normalise(const at::Tensor& tokens, const std::string& name) const;
  at::Tensor embed(const at::Tensor& pixels, std::int64_t rows, std::int64_t columns) const;
  at::Tensor attend(const at::Tensor& tokens, const std::string& name) const;

  TorchWeights weights_;
  at::Tensor mean_;
  at::Tensor deviation_;
};

}  // namespace lyco
