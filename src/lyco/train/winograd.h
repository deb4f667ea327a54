#pragma once

#include <ATen/ATen.h>

namespace lyco {

/// Whether `winograd_convolve` can do this convolution of stride 1, and is quicker than LibTorch:
/// a wide 3x3 kernel on a large enough f32 map on the CPU.
bool suits_winograd(const at::Tensor& input, const at::Tensor& kernel);

/// A zero-padded 3x3 convolution with its gradients, by Winograd's F(4x4, 3x3) (Lavin and Gray
/// 2016). It takes a quarter of the multiplications, and is exact to a relative 1e-5.
at::Tensor winograd_convolve(const at::Tensor& input, const at::Tensor& kernel);

}  // namespace lyco
