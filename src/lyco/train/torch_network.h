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

/// Stacks images of one size and type, 8-bit or f32, as f32.
at::Tensor stack_images(const std::vector<cv::Mat>& images);
/// [cell, channel], through all maps of a batch.
inline at::Tensor by_cell(const at::Tensor& maps) {
  return maps.permute({0, 2, 3, 1}).flatten(0, 2);
}
/// One f32 map of a batch.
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

/// Runs where the weights lie, and returns the outputs in f32 on the CPU, where the losses are
/// worked out. Pixels come as values from 0 to 255.
std::vector<at::Tensor> forward(const Graph& graph, const TorchWeights& weights,
                                const at::Tensor& input, const ForwardOptions& options);

/// RoIAlign as `cut_window` does it, with a gradient. `features` is a batch of one, and `windows`
/// are in its pixels.
at::Tensor cut_windows(const at::Tensor& features, const std::vector<Box>& windows, int cells);

}  // namespace lyco
