#include "lyco/engine/layers.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace lyco {
namespace {

using Type = dnnl::memory::data_type;

Layer choose_storage(const Graph& graph, int index, const Ranges& ranges, Precision precision,
                     Outputs outputs) {
  const bool bytes_out = outputs == Outputs::kMayBeBytes && precision == Precision::kInt8 &&
                         is_non_negative(graph, index);
  if (precision == Precision::kF32 || (std::ranges::count(graph.outputs, index) > 0 && !bytes_out))
    return {};
  if (precision == Precision::kBf16) return {.type = Type::bf16};
  const Node& node = graph.nodes[index];
  const float range = node.op == Op::kPixels ? 1 : ranges.at(node.name);
  return is_non_negative(graph, index) ? Layer{.type = Type::u8, .unit = range / 255}
                                       : Layer{.type = Type::s8, .unit = range / 127};
}

void fold_norm(const Node& node, const Tensors& weights, Layer& layer) {
  using namespace weight_name;
  const auto column = [&](const char* ending) {
    return cv::Mat(weights.at(node.name + ending).values, true);
  };
  layer.kernel = column(kKernel).reshape(1, node.channels);
  if (!node.norm) {
    layer.bias = column(kBias);
    return;
  }
  cv::Mat deviation;
  cv::sqrt(column(kNormVariance) + kNormEpsilon, deviation);
  const cv::Mat gain = column(kNormScale) / deviation;
  layer.bias = column(kNormShift) - column(kNormMean).mul(gain);
  for (int row = 0; row < node.channels; ++row) layer.kernel.row(row) *= gain.at<float>(row);
}

/// Gives each output channel its own scale, into which the input's and output's units go too.
void quantise(float input_unit, Layer& layer) {
  cv::Mat kernel(layer.kernel.size(), CV_8S);
  layer.kernel_scales.create(kernel.rows, 1, CV_32F);
  const int max_weight = max_int8_weight();
  for (int row = 0; row < kernel.rows; ++row) {
    const double step = std::max(cv::norm(layer.kernel.row(row), cv::NORM_INF), 1e-12) / max_weight;
    layer.kernel.row(row).convertTo(kernel.row(row), CV_8S, 1 / step);
    layer.kernel_scales.at<float>(row) = static_cast<float>(step * input_unit / layer.unit);
  }
  layer.kernel = kernel;
  layer.bias /= layer.unit;
}

}  // namespace

std::vector<Layer> prepare_layers(const Graph& graph, const Tensors& weights, const Ranges& ranges,
                                  Precision precision, Outputs outputs) {
  std::vector<Layer> layers;
  for (const Node& node : graph.nodes) {
    const bool passes_on = !node.is_input() && !node.has_weights();
    Layer layer =
        passes_on
            ? Layer{.type = layers[node.input].type, .unit = layers[node.input].unit}
            : choose_storage(graph, static_cast<int>(layers.size()), ranges, precision, outputs);
    if (node.has_weights()) {
      fold_norm(node, weights, layer);
      if (precision == Precision::kInt8) quantise(layers[node.input].unit, layer);
      if (node.residual != kNoNode) layer.residual_scale = layers[node.residual].unit / layer.unit;
    }
    layers.push_back(std::move(layer));
  }
  return layers;
}

}  // namespace lyco
