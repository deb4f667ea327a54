#pragma once

#include <oneapi/dnnl/dnnl.hpp>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/engine/engine.h"
#include "lyco/net/model.h"

namespace lyco {

/// A node made ready for one precision.
struct Layer {
  dnnl::memory::data_type type = dnnl::memory::data_type::f32;  ///< Of its output.
  float unit = 1;                                               ///< The real value of a stored 1.

  // A convolution, with its batch norm folded in, stores
  // relu(kernel_scales * conv(input, kernel) + bias + residual_scale * residual).
  cv::Mat kernel;         ///< A row an output channel: int8, or else f32.
  cv::Mat kernel_scales;  ///< Only for int8.
  cv::Mat bias;
  float residual_scale = 1;
};

/// One layer a node.
std::vector<Layer> prepare_layers(const Graph& graph, const Tensors& weights, const Ranges& ranges,
                                  Precision precision, Outputs outputs);

}  // namespace lyco
