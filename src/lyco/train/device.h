#pragma once

#include <ATen/ATen.h>

#include "lyco/engine/cuda_entry.h"

namespace lyco {

/// An Error says why there is no GPU to use.
at::Device torch_device(Device device);

/// Runs `graph` on LibTorch, with its weights held on `device`.
GraphFunction torch_function(const Graph& graph, const Tensors& weights, bool bf16,
                             at::Device device);

}  // namespace lyco
