#include "lyco/net/maskrcnn/network.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lyco/core/random.h"
#include "lyco/net/maskrcnn/pyramid.h"

namespace lyco {
namespace {

constexpr int kRegionFeatures = kRegionCells * kRegionCells * kPyramidChannels;
constexpr int kInputMultiple = 32;

int bottleneck(GraphBuilder& net, const std::string& name, int input, const ResNet& resnet,
               int stage, bool first) {
  const int width = resnet.width << stage;
  const int channels = 256 << stage;
  const int stride = first && stage > 0 ? 2 : 1;
  const int shortcut = !first ? input
                              : net.add({.name = name + ".downsample.0",
                                         .input = input,
                                         .channels = channels,
                                         .stride = stride,
                                         .norm = true});
  const int narrow = net.conv(name + ".conv1", input, width, 1);
  const int mixed = net.add({.name = name + ".conv2",
                             .input = narrow,
                             .channels = width,
                             .kernel = 3,
                             .stride = stride,
                             .norm = true,
                             .relu = true,
                             .groups = resnet.groups});
  return net.conv_onto(name + ".conv3", mixed, shortcut, 1);
}

Graph image_graph(const ResNet& resnet) {
  GraphBuilder net("image", Op::kValues, 3);
  int node = net.max_pool(net.conv(fmt::format("{}conv1", kResNetPrefix), 0, 64, 7, 2), 3);
  std::vector<int> stages;
  for (const int blocks : {3, 4, resnet.third_stage_blocks, 3}) {
    const int stage = static_cast<int>(stages.size());
    for (int block = 0; block < blocks; ++block) {
      node = bottleneck(net, fmt::format("{}layer{}.{}", kResNetPrefix, stage + 1, block), node,
                        resnet, stage, block == 0);
    }
    stages.push_back(node);
  }

  std::vector<int> levels(stages.size());
  int above = kNoNode;
  for (int i = static_cast<int>(stages.size()) - 1; i >= 0; --i) {
    above = net.add({.name = fmt::format("backbone.fpn.inner_blocks.{}.0", i),
                     .input = stages[i],
                     .residual = above == kNoNode ? kNoNode : net.upsample(above),
                     .channels = kPyramidChannels});
    levels[i] = net.add({.name = fmt::format("backbone.fpn.layer_blocks.{}.0", i),
                         .input = above,
                         .channels = kPyramidChannels,
                         .kernel = 3});
  }
  levels.push_back(net.max_pool(levels.back(), 1));
  return net.finish(levels);
}

/// The heads have biases in place of batch norm.
int hidden(GraphBuilder& net, std::string name, int input, int channels, int kernel) {
  return net.add({.name = std::move(name),
                  .input = input,
                  .channels = channels,
                  .kernel = kernel,
                  .relu = true});
}

Graph proposal_graph() {
  GraphBuilder net("level", Op::kValues, kPyramidChannels);
  const int mixed = hidden(net, "rpn.head.conv.0.0", 0, kPyramidChannels, 3);
  return net.finish({net.linear("rpn.head.cls_logits", mixed, kAnchorsPerCell),
                     net.linear("rpn.head.bbox_pred", mixed, 4 * kAnchorsPerCell)});
}

Graph region_graph(int outputs) {
  GraphBuilder net("region", Op::kValues, kRegionFeatures);
  int node = hidden(net, "roi_heads.box_head.fc6", 0, 1024, 1);
  node = hidden(net, "roi_heads.box_head.fc7", node, 1024, 1);
  return net.finish({net.linear("roi_heads.box_predictor.cls_score", node, outputs),
                     net.linear("roi_heads.box_predictor.bbox_pred", node, 4 * outputs)});
}

Graph mask_graph(int outputs) {
  GraphBuilder net("window", Op::kValues, kPyramidChannels);
  int node = 0;
  for (int i = 0; i < 4; ++i)
    node = hidden(net, fmt::format("roi_heads.mask_head.{}.0", i), node, 256, 3);
  node = net.add({.name = "roi_heads.mask_predictor.conv5_mask",
                  .op = Op::kDeconv,
                  .input = node,
                  .channels = 256,
                  .kernel = 2,
                  .stride = 2,
                  .relu = true});
  return net.finish({net.linear("roi_heads.mask_predictor.mask_fcn_logits", node, outputs)});
}

/// A layer multiplies the deviation of its input by about this.
double initial_gain(const Node& node) {
  if (node.norm || node.name.starts_with("roi_heads.mask_head")) return std::numbers::sqrt2;
  return node.relu || node.name.starts_with("backbone") ? 1 : 0.1;
}

void draw_weights(const Node& node, Random& random, Tensors& weights) {
  using namespace weight_name;
  Tensor& kernel = weights.at(node.name + kKernel);
  const std::int64_t fan_in =
      kernel.shape[1] * (node.op == Op::kConv ? node.kernel * node.kernel : 1);
  const double bound = initial_gain(node) * std::sqrt(3.0 / static_cast<double>(fan_in));
  for (float& value : kernel.values) value = static_cast<float>(random.uniform(-bound, bound));
  if (!node.norm) return;
  // Batch norm stays frozen, so only weak branches keep a deep stack of blocks from growing.
  const float scale = node.residual != kNoNode ? 0.15F : 1.0F;
  std::ranges::fill(weights.at(node.name + kNormScale).values, node.relu ? scale : 0.7F);
  std::ranges::fill(weights.at(node.name + kNormVariance).values, 1.0F);
}

/// The channels and the level of a graph's input, then of each of its outputs.
using Ends = std::vector<std::pair<std::int64_t, int>>;

bool has_ends(const Graph& graph, const Ends& wanted) {
  if (graph.nodes.empty() || graph.nodes[0].op != Op::kValues) return false;
  const std::vector<int> levels = node_levels(graph);
  Ends ends{{graph.nodes[0].channels, 0}};
  for (const int output : graph.outputs)
    ends.emplace_back(graph.nodes[output].channels, levels[output]);
  return ends == wanted;
}

}  // namespace

Model make_mask_rcnn(const ResNet& resnet, const std::vector<FruitClass>& classes,
                     std::uint64_t seed) {
  const int outputs = static_cast<int>(classes.size()) + 1;
  Model model{.architecture = std::string(resnet.architecture),
              .image_graph = image_graph(resnet),
              .mask_graph = mask_graph(outputs),
              .proposal_graph = proposal_graph(),
              .region_graph = region_graph(outputs),
              .classes = classes,
              .size = 1333,
              .short_side = 800};
  for (const auto& [name, shape] : model.shapes()) model.weights[name] = Tensor::filled(shape, 0);
  Random random{seed};
  for (const Graph* graph : model.graphs()) {
    for (const Node& node : graph->nodes) {
      if (node.has_weights()) draw_weights(node, random, model.weights);
    }
  }
  return model;
}

bool has_mask_rcnn_graphs(const Model& model) {
  const std::int64_t outputs = std::ssize(model.classes) + 1;
  Ends pyramid{{3, 0}};
  for (int level = 0; level < Pyramid::kLevels; ++level)
    pyramid.emplace_back(kPyramidChannels, level + 2);
  return outputs > 1 && has_ends(model.image_graph, pyramid) &&
         coarsest_stride(model.image_graph) == kInputMultiple &&
         has_ends(model.proposal_graph,
                  {{kPyramidChannels, 0}, {kAnchorsPerCell, 0}, {4 * kAnchorsPerCell, 0}}) &&
         has_ends(model.region_graph, {{kRegionFeatures, 0}, {outputs, 0}, {4 * outputs, 0}}) &&
         has_ends(model.mask_graph, {{kPyramidChannels, 0}, {outputs, -1}}) &&
         std::ranges::all_of(
             std::array{&model.proposal_graph, &model.region_graph, &model.mask_graph},
             [](const Graph* graph) { return coarsest_stride(*graph) == 1; });
}

cv::Mat standardise(const cv::Mat& picture) {
  cv::Mat input =
      cv::Mat::zeros(static_cast<int>(cv::alignSize(picture.rows, kInputMultiple)),
                     static_cast<int>(cv::alignSize(picture.cols, kInputMultiple)), CV_32FC3);
  cv::Mat values = input(cv::Rect({}, picture.size()));
  picture.convertTo(values, CV_32F, 1.0 / 255);
  values -= cv::Scalar(kImageNetMean[0], kImageNetMean[1], kImageNetMean[2]);
  cv::divide(values,
             cv::Scalar(kImageNetDeviation[0], kImageNetDeviation[1], kImageNetDeviation[2]),
             values);
  return input;
}

}  // namespace lyco
