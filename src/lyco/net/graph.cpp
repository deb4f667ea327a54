#include "lyco/net/graph.h"

#include <algorithm>
#include <utility>

#include "lyco/core/error.h"

namespace lyco {
namespace {

constexpr int kMaxChannels = 512;
constexpr int kMaxStride = 256;

/// `strides` holds those of the nodes before `node`. Returns 0 where it does not fit them.
int stride_of(const Node& node, const Graph& graph, const std::vector<int>& strides) {
  const auto earlier = [&](int index) { return index >= 0 && index < std::ssize(strides); };
  if (node.channels < 1 || node.channels > kMaxChannels) return 0;
  if (node.op != Op::kConv && (node.residual != kNoNode || node.stride != 1)) return 0;
  if (node.op == Op::kPixels || node.op == Op::kFeatures) return strides.empty() ? 1 : 0;
  if (!earlier(node.input)) return 0;
  if (node.op == Op::kUpsample) {
    return node.channels == graph.nodes[node.input].channels ? strides[node.input] / 2 : 0;
  }
  if (node.kernel % 2 != 1 || (node.stride != 1 && node.stride != 2)) return 0;
  const int stride = strides[node.input] * node.stride;
  if (node.residual == kNoNode) return stride;
  const bool fits = earlier(node.residual) && strides[node.residual] == stride &&
                    graph.nodes[node.residual].channels == node.channels;
  return fits ? stride : 0;
}

}  // namespace

Shapes weight_shapes(const Graph& graph) {
  using namespace weight_name;
  Shapes shapes;
  for (const Node& node : graph.nodes) {
    if (node.op != Op::kConv) continue;
    shapes[node.name + kKernel] = {node.channels, graph.nodes[node.input].channels, node.kernel,
                                   node.kernel};
    const auto endings = node.norm ? std::vector{kNormScale, kNormShift, kNormMean, kNormVariance}
                                   : std::vector{kBias};
    for (const char* ending : endings) shapes[node.name + ending] = {node.channels};
  }
  return shapes;
}

std::vector<int> node_strides(const Graph& graph) {
  std::vector<int> strides;
  for (const Node& node : graph.nodes) {
    const int stride = stride_of(node, graph, strides);
    if (stride < 1 || stride > kMaxStride) throw Error("the layer {} does not fit", node.name);
    strides.push_back(stride);
  }
  for (const int output : graph.outputs) {
    if (output < 1 || output >= std::ssize(strides) || graph.nodes[output].op != Op::kConv) {
      throw Error("the output {} is no convolution", output);
    }
  }
  return strides;
}

int coarsest_stride(const Graph& graph) { return std::ranges::max(node_strides(graph)); }

bool is_non_negative(const Graph& graph, int node) {
  while (graph.nodes[node].op == Op::kUpsample) node = graph.nodes[node].input;
  return graph.nodes[node].op != Op::kConv || graph.nodes[node].relu;
}

GraphBuilder::GraphBuilder(std::string input_name, Op input, int channels) {
  add({.name = std::move(input_name), .op = input, .channels = channels});
}

int GraphBuilder::conv(std::string name, int input, int channels, int kernel, int stride) {
  return add({.name = std::move(name),
              .input = input,
              .channels = channels,
              .kernel = kernel,
              .stride = stride,
              .norm = true,
              .relu = true});
}

int GraphBuilder::conv_onto(std::string name, int input, int residual, int kernel) {
  const int index = conv(std::move(name), input, graph_.nodes[residual].channels, kernel);
  graph_.nodes[index].residual = residual;
  return index;
}

int GraphBuilder::residual_block(const std::string& name, int shortcut) {
  const int inner = conv(name + ".conv1", shortcut, graph_.nodes[shortcut].channels, 3);
  return conv_onto(name + ".conv2", inner, shortcut, 3);
}

int GraphBuilder::linear(std::string name, int input, int channels) {
  return add({.name = std::move(name), .input = input, .channels = channels});
}

int GraphBuilder::upsample(int input) {
  const Node& source = graph_.nodes[input];
  return add({.name = source.name + ".up",
              .op = Op::kUpsample,
              .input = input,
              .channels = source.channels});
}

Graph GraphBuilder::finish(std::vector<int> outputs) {
  graph_.outputs = std::move(outputs);
  return std::move(graph_);
}

int GraphBuilder::add(Node node) {
  graph_.nodes.push_back(std::move(node));
  return static_cast<int>(graph_.nodes.size()) - 1;
}

}  // namespace lyco
