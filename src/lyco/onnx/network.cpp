#include "lyco/onnx/network.h"

#include <span>

#include "lyco/core/error.h"

namespace lyco::exported {
namespace {

Attributes window_of(const Node& node) {
  return {{"kernel_shape", Integers(2, node.kernel)},
          {"strides", Integers(2, node.stride)},
          {"pads", Integers(4, node.kernel / 2)}};
}

Value convolve(const Node& node, const Tensors& weights, const Value& input) {
  using namespace weight_name;
  const auto weight = [&](const char* ending) {
    return input.constant(weights.at(node.name + ending), node.name + ending);
  };
  Attributes attributes = window_of(node);
  attributes["group"] = node.groups;
  if (!node.norm) return input.then("Conv", {weight(kKernel), weight(kBias)}, attributes);
  return input.then("Conv", {weight(kKernel)}, attributes)
      .then("BatchNormalization",
            {weight(kNormScale), weight(kNormShift), weight(kNormMean), weight(kNormVariance)},
            {{"epsilon", kNormEpsilon}});
}

}  // namespace

std::vector<Value> apply_graph(const Graph& graph, const Tensors& weights, const Value& input) {
  std::vector<Value> values{input};
  for (const Node& node : std::span(graph.nodes).subspan(1)) {
    Value value = values[node.input];
    if (node.op == Op::kConv) {
      value = convolve(node, weights, value);
      if (node.residual != kNoNode) value = value + values[node.residual];
      if (node.relu) value = value.then("Relu");
    } else if (node.op == Op::kMaxPool) {
      value = value.then("MaxPool", {}, window_of(node));
    } else if (node.op == Op::kUpsample) {
      value =
          value.then("Resize", {{}, value.constant(Tensor{{4}, {1, 1, 2, 2}})},
                     {{"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}});
    } else {
      throw Error("the layer {} cannot be exported", node.name);
    }
    values.push_back(value);
  }
  std::vector<Value> outputs;
  outputs.reserve(graph.outputs.size());
  for (const int output : graph.outputs) outputs.push_back(values[output]);
  return outputs;
}

}  // namespace lyco::exported
