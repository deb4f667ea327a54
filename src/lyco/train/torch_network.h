#pragma once

#include <ATen/ATen.h>

#include <functional>
#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/net/model.h"

// Runs graphs on LibTorch. Maps are [batch, channel, height, width], laid out channels last.

namespace lyco {

using TorchWeights = std::map<std::string, at::Tensor>;

TorchWeights to_torch(const Tensors& tensors, at::Device device = at::kCPU);
Tensors from_torch(const TorchWeights& weights);

/// How a weight with so many axes lies in memory.
inline at::MemoryFormat layout_for(std::int64_t axes) {
  return axes == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
}

/// Stacks images of one size and type, 8-bit or f32, in memory that `reader` copies from quickly.
at::Tensor stack_images(const std::vector<cv::Mat>& images, at::Device reader = at::kCPU);
/// Copies `tensor` to `device` without waiting for what runs there.
inline at::Tensor send(const at::Tensor& tensor, at::Device device) {
  return tensor.to(device, tensor.scalar_type(), /*non_blocking=*/true);
}
/// [cell, channel], through all maps of a batch.
inline at::Tensor by_cell(const at::Tensor& maps) {
  return maps.permute({0, 2, 3, 1}).flatten(0, 2);
}
/// One map of a batch, as f32.
cv::Mat copy_to_mat(const at::Tensor& maps, std::int64_t index);

enum class NormMode : std::uint8_t {
  kRunning,         ///< Use the running statistics.
  kBatch,           ///< Use the batch's.
  kBatchAndUpdate,  ///< Use the batch's, and move the running ones towards them.
};

struct ForwardOptions {
  NormMode norm = NormMode::kRunning;
  bool bf16 = false;
  bool padded = true;  ///< Otherwise each convolution takes its rim from the input.
  std::function<void(const Node&, const at::Tensor&)> observe;  ///< Sees every node's value.
};

/// Runs where the weights lie, and leaves the outputs there. Pixels come as values from 0 to 255.
std::vector<at::Tensor> forward(const Graph& graph, const TorchWeights& weights,
                                const at::Tensor& input, const ForwardOptions& options);

/// A part of one map of a batch, in the map's pixels.
struct Window {
  int map = 0;
  Box box;
};

/// RoIAlign as `cut_window` does it, in f32 and with a gradient.
at::Tensor cut_windows(const at::Tensor& features, const std::vector<Window>& windows, int cells);

}  // namespace lyco
