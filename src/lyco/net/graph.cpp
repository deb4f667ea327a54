#include "lyco/net/graph.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "lyco/core/error.h"

namespace lyco {
namespace {

constexpr int kMaxChannels = 16384;
constexpr int kMinLevel = -1;
constexpr int kMaxLevel = 8;

/// Whether the node's settings suit its operation and the node that it reads.
bool suits(const Node& node, const Node& source) {
  const bool plain = node.residual == kNoNode && node.groups == 1;
  const bool centred = node.kernel % 2 == 1 && (node.stride == 1 || node.stride == 2);
  switch (node.op) {
    case Op::kConv:
      return centred && node.groups >= 1 && node.channels % node.groups == 0 &&
             source.channels % node.groups == 0;
    case Op::kDeconv:
      return plain && node.kernel == 2 && node.stride == 2;
    case Op::kUpsample:
      return plain && node.stride == 1 && node.channels == source.channels;
    case Op::kMaxPool:
      return plain && centred && node.kernel <= 3 && node.channels == source.channels;
    default:
      return false;
  }
}

/// `levels` holds those of the nodes before `node`. Returns nothing where it does not fit them.
std::optional<int> level_of(const Node& node, const Graph& graph, const std::vector<int>& levels) {
  const auto earlier = [&](int index) { return index >= 0 && index < std::ssize(levels); };
  if (node.channels < 1 || node.channels > kMaxChannels) return std::nullopt;
  if (levels.empty() && node.is_input() && node.residual == kNoNode) return 0;
  if (!earlier(node.input) || !suits(node, graph.nodes[node.input])) return std::nullopt;
  const bool doubles = node.op == Op::kUpsample || node.op == Op::kDeconv;
  const int level = levels[node.input] + (doubles ? -1 : node.stride / 2);
  if (node.residual == kNoNode) return level;
  const bool fits = earlier(node.residual) && levels[node.residual] == level &&
                    graph.nodes[node.residual].channels == node.channels;
  return fits ? std::optional(level) : std::nullopt;
}

/// An output may have to be f32 at any precision, which only a convolution or a pooled output can
/// give.
bool can_be_output(const Graph& graph, int index) {
  if (index < 1 || index >= std::ssize(graph.nodes)) return false;
  const Node& node = graph.nodes[index];
  const bool pooled = node.op == Op::kMaxPool && std::ranges::count(graph.outputs, node.input) > 0;
  return (node.op == Op::kConv || pooled) && node.channels <= CV_CN_MAX;
}

}  // namespace

Shapes weight_shapes(const Graph& graph) {
  using namespace weight_name;
  Shapes shapes;
  for (const Node& node : graph.nodes) {
    if (!node.has_weights()) continue;
    shapes[node.name + kKernel] = {node.channels, graph.nodes[node.input].channels / node.groups,
                                   node.kernel, node.kernel};
    const auto endings = node.norm ? std::vector{kNormScale, kNormShift, kNormMean, kNormVariance}
                                   : std::vector{kBias};
    for (const char* ending : endings) shapes[node.name + ending] = {node.channels};
  }
  return shapes;
}

std::vector<int> node_levels(const Graph& graph) {
  std::vector<int> levels;
  for (const Node& node : graph.nodes) {
    const std::optional<int> level = level_of(node, graph, levels);
    if (!level || *level < kMinLevel || *level > kMaxLevel) {
      throw Error("the layer {} does not fit", node.name);
    }
    levels.push_back(*level);
  }
  for (const int output : graph.outputs) {
    if (!can_be_output(graph, output)) {
      throw Error("the output {} is no convolution of at most {} channels", output, CV_CN_MAX);
    }
  }
  return levels;
}

cv::Size size_at_level(cv::Size input, int level) {
  if (level < 0) return input * (1 << -level);
  const int stride = 1 << level;
  return (input + cv::Size(stride - 1, stride - 1)) / stride;
}

int coarsest_stride(const Graph& graph) {
  int coarsest = 0;
  for (std::size_t i = 0; const int level : node_levels(graph)) {
    if (graph.nodes[i++].has_weights()) coarsest = std::max(coarsest, level);
  }
  return 1 << coarsest;
}

bool is_non_negative(const Graph& graph, int node) {
  const Node& last = graph.nodes[node];
  if (last.is_input()) return last.op != Op::kValues;
  return last.has_weights() ? last.relu : is_non_negative(graph, last.input);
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

int GraphBuilder::max_pool(int input, int kernel) {
  const Node& source = graph_.nodes[input];
  return add({.name = source.name + ".pool",
              .op = Op::kMaxPool,
              .input = input,
              .channels = source.channels,
              .kernel = kernel,
              .stride = 2});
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
