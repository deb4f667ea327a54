#include "lyco/net/dense/network.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lyco/core/random.h"
#include "lyco/net/architectures.h"
#include "lyco/net/maskrcnn/network.h"

// Plain convolutions with ReLU throughout: in int8 they are what a CPU does best, and every value
// between layers fits an unsigned byte.

namespace lyco {
namespace {

constexpr int kMaskFeatures = 32;

int stage(GraphBuilder& net, const std::string& name, int input, int channels, int blocks) {
  int node = net.conv(name + ".down", input, channels, 3, 2);
  for (int i = 1; i <= blocks; ++i) {
    node = net.residual_block(fmt::format("{}.block{}", name, i), node);
  }
  return node;
}

/// A backbone's maps, by their strides.
struct Stages {
  int stride4;
  int stride8;
  int stride16;
  int stride32;
};

/// A pyramid back down to stride 8, and the dense head there.
Graph finish_with_head(GraphBuilder& net, const Stages& stages, int coarse_width, int width,
                       int classes) {
  int top = net.conv("pyramid5.reduce", stages.stride32, coarse_width, 1);
  top = net.conv_onto("pyramid4.lateral", stages.stride16, net.upsample(top), 1);
  top = net.conv("pyramid4.mix", top, width, 3);
  top = net.conv_onto("pyramid3.lateral", stages.stride8, net.upsample(top), 1);
  top = net.conv("pyramid3.mix", top, width, 3);

  const int head = net.conv("head.mix", top, width, 3);
  const int boxes = net.linear("head.boxes", head, kBoxChannels);
  const int ripeness = net.linear("head.classes", head, classes);
  const int reduced = net.conv("features.reduce", top, kMaskFeatures, 1);
  const int features = net.conv_onto("features.lateral", stages.stride4, net.upsample(reduced), 1);
  return net.finish({boxes, ripeness, features});
}

Graph fast_graph(int classes) {
  GraphBuilder net("image", Op::kPixels, 3);
  const int stride4 = stage(net, "stage2", stage(net, "stage1", 0, 16, 0), 32, 0);
  const int stride8 = stage(net, "stage3", stride4, 64, 1);
  const int stride16 = stage(net, "stage4", stride8, 96, 2);
  const int stride32 = stage(net, "stage5", stride16, 160, 2);
  return finish_with_head(net, {stride4, stride8, stride16, stride32}, 96, 64, classes);
}

/// A stage of ResNet-18 after the first, under the names of its published weights.
int resnet_stage(GraphBuilder& net, int number, int input, int channels) {
  const std::string name = fmt::format("{}layer{}", kResNetPrefix, number);
  const int shortcut = net.add({.name = name + ".0.downsample.0",
                                .input = input,
                                .channels = channels,
                                .stride = 2,
                                .norm = true});
  const int inner = net.conv(name + ".0.conv1", input, channels, 3, 2);
  return net.residual_block(name + ".1", net.conv_onto(name + ".0.conv2", inner, shortcut, 3));
}

/// ResNet-18's last stage has three quarters of its weights, so a narrow one stands in for it.
Graph accurate_graph(int classes) {
  GraphBuilder net("image", Op::kPixels, 3);
  int stride4 = net.max_pool(net.conv(fmt::format("{}conv1", kResNetPrefix), 0, 64, 7, 2), 3);
  for (const int block : {0, 1})
    stride4 = net.residual_block(fmt::format("{}layer1.{}", kResNetPrefix, block), stride4);
  const int stride8 = resnet_stage(net, 2, stride4, 128);
  const int stride16 = resnet_stage(net, 3, stride8, 256);
  const int stride32 = stage(net, "stage5", stride16, 160, 3);
  return finish_with_head(net, {stride4, stride8, stride16, stride32}, 128, 96, classes);
}

/// A small U-Net. Its coarsest level sees the whole window, and so knows which fruit is meant.
Graph mask_graph() {
  GraphBuilder net("window", Op::kFeatures, kMaskFeatures);
  const int half = stage(net, "mask1", 0, 32, 0);
  int node = net.conv("mask2.reduce", stage(net, "mask2", half, 64, 1), 32, 1);
  node = net.conv_onto("mask1.lateral", half, net.upsample(node), 1);
  node = net.conv("mask1.reduce", net.conv("mask1.mix", node, 32, 3), 16, 1);
  node = net.conv_onto("mask0.lateral", 0, net.upsample(node), 1);
  return net.finish({net.linear("mask0.logit", net.conv("mask0.mix", node, 16, 3), 1)});
}

void draw_weights(const Graph& graph, Random& random, Tensors& weights) {
  using namespace weight_name;
  for (const auto& [name, shape] : weight_shapes(graph)) weights[name] = Tensor::filled(shape, 0);
  for (const Node& node : graph.nodes) {
    if (node.op != Op::kConv) continue;
    const int fan_in = graph.nodes[node.input].channels * node.kernel * node.kernel;
    const double bound = (node.norm ? 1 : 0.1) / std::sqrt(fan_in);
    for (float& value : weights[node.name + kKernel].values) {
      value = static_cast<float>(random.uniform(-bound, bound));
    }
    if (!node.norm) continue;
    // A residual block starts close to its shortcut.
    const bool in_block = node.residual != kNoNode && node.kernel > 1;
    std::ranges::fill(weights[node.name + kNormScale].values, in_block ? 0.3F : 1.0F);
    std::ranges::fill(weights[node.name + kNormVariance].values, 1.0F);
  }
}

Model with_random_weights(Model model, std::uint64_t seed) {
  Random random{seed};
  draw_weights(model.image_graph, random, model.weights);
  draw_weights(model.mask_graph, random, model.weights);
  // Few cells hold a fruit, and a typical fruit is about five cells wide.
  model.weights["head.boxes.bias"].values = {-4, 1, 1, 1, 1};
  return model;
}

}  // namespace

Model make_fast_model(const std::vector<FruitClass>& classes, std::uint64_t seed) {
  return with_random_weights({.architecture = kFast,
                              .image_graph = fast_graph(static_cast<int>(classes.size())),
                              .mask_graph = mask_graph(),
                              .classes = classes},
                             seed);
}

Model make_accurate_model(const std::vector<FruitClass>& classes, std::uint64_t seed) {
  return with_random_weights({.architecture = kAccurate,
                              .image_graph = accurate_graph(static_cast<int>(classes.size())),
                              .mask_graph = mask_graph(),
                              .mask_window = {.cells = 36},
                              .classes = classes,
                              .size = 800},
                             seed);
}

}  // namespace lyco
