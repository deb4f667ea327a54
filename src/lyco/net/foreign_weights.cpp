#include "lyco/net/foreign_weights.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <regex>

#include "lyco/core/error.h"
#include "lyco/net/architectures.h"
#include "lyco/net/dense/network.h"

namespace lyco {
namespace {

constexpr const char* kFirstLinear = "roi_heads.box_head.fc6.weight";
constexpr const char* kClassBias = "roi_heads.box_predictor.cls_score.bias";

/// Applied in order. A number in angle brackets is then raised by 1 after a plus, else lowered.
constexpr auto kRenames = std::to_array<std::pair<const char*, const char*>>({
    // transformers' ResNet
    {R"(^(.*\.)?embedder\.embedder\.)", "conv1."},
    {R"(^(.*\.)?encoder\.stages\.(\d)\.layers\.(\d+)\.)", "layer<+$2>.$3."},
    {R"(\.layer\.(\d)\.)", ".conv<+$1>."},
    {R"(\.shortcut\.)", ".downsample.0."},
    {R"(\.convolution\.)", "."},
    {R"(\.normalization\.)", ".norm."},
    // timm's and torchvision's, wherever it lies in the network
    {R"(\bbn(\d)\.)", "conv$1.norm."},
    {R"(\.downsample\.1\.)", ".downsample.0.norm."},
    {R"(^(.*\.)?(layer[<+\d>]+\.\d+\.))", "backbone.body.$2"},
    {R"(^(?!.*layer\d|.*layer<)(.*\.)?conv1\.)", "backbone.body.conv1."},
    // torchvision's Mask R-CNN before 0.13, as its published weights are
    {R"(_blocks\.(\d)\.(?=weight|bias))", "_blocks.$1.0."},
    {R"(^rpn\.head\.conv\.(?=weight|bias))", "rpn.head.conv.0.0."},
    {R"(mask_head\.mask_fcn(\d))", "mask_head.<-$1>.0"},
});

std::string own_name(std::string name) {
  static const std::vector<std::regex> kPatterns = [] {
    std::vector<std::regex> patterns;
    patterns.reserve(kRenames.size());
    for (const auto& [pattern, replacement] : kRenames) patterns.emplace_back(pattern);
    return patterns;
  }();
  for (std::size_t i = 0; i < kRenames.size(); ++i)
    name = std::regex_replace(name, kPatterns[i], kRenames.at(i).second);
  static const std::regex kStep(R"(<([+-])(\d)>)");
  for (std::smatch step; std::regex_search(name, step, kStep);) {
    name.replace(step.position(), step.length(),
                 std::to_string(std::stoi(step[2]) + (step[1] == "+" ? 1 : -1)));
  }
  return name;
}

/// `values` as [outer, rows, columns, inner], with the two middle axes swapped.
std::vector<float> swap_axes(const std::vector<float>& values, int rows, int columns, int inner) {
  const std::array shape{static_cast<int>(values.size()) / (rows * columns * inner), rows, columns,
                         inner};
  cv::Mat swapped;
  cv::transposeND(cv::Mat(values).reshape(1, shape.size(), shape.data()), {0, 2, 1, 3}, swapped);
  return {swapped.begin<float>(), swapped.end<float>()};
}

/// Makes the first layer, which expects standardised values, take values from 0 to 1.
void fold_standardising(const Node& first, Tensors& weights) {
  std::vector<float>& kernel = weights.at(first.name + weight_name::kKernel).values;
  std::vector<float>& norm_mean = weights.at(first.name + weight_name::kNormMean).values;
  const std::size_t taps = kernel.size() / (3 * norm_mean.size());
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    const std::size_t colour = i / taps % 3;
    kernel[i] /= kImageNetDeviation.at(colour);
    norm_mean[i / (3 * taps)] += kernel[i] * kImageNetMean.at(colour);
  }
}

bool depends_on_classes(const Node& node) {
  return node.name.starts_with("roi_heads.") && !node.relu;
}

}  // namespace

ForeignWeights::ForeignWeights(Tensors tensors) {
  constexpr std::size_t kMaxNameLength = 200;
  for (auto& [name, tensor] : tensors) {
    if (name.size() <= kMaxNameLength) tensors_[own_name(name)] = {name, std::move(tensor)};
  }
  if (!tensors_.contains("backbone.body.layer1.0.conv1.weight")) {
    throw Error(
        "holds neither a lyco model, a ResNet nor a torchvision Mask R-CNN: it has no tensor "
        "layer1.0.conv1.weight");
  }
}

std::string_view ForeignWeights::architecture() const {
  if (!tensors_.contains("backbone.body.layer1.0.conv3.weight")) return kAccurate;
  const auto& shape = tensors_.at("backbone.body.layer1.0.conv1.weight").second.shape;
  const bool wide = !shape.empty() && shape[0] > kResNets[0].width;
  const bool deep = tensors_.contains("backbone.body.layer3.6.conv1.weight");
  return (deep ? kResNets.at(wide ? 2 : 1) : kResNets[0]).architecture;
}

bool ForeignWeights::is_whole() const {
  return std::ranges::any_of(
      tensors_, [](const auto& entry) { return entry.first.starts_with("roi_heads."); });
}

bool ForeignWeights::has_classes(std::size_t count) const {
  return tensors_.contains(kClassBias) && tensors_.at(kClassBias).second.values.size() == count + 1;
}

void ForeignWeights::copy_into(Model& model) const {
  const bool whole = is_whole();
  for (const Graph* graph : model.graphs()) {
    for (const Node& node : graph->nodes) {
      const bool offered = depends_on_classes(node) ? has_classes(model.classes.size())
                                                    : whole || node.name.starts_with(kResNetPrefix);
      if (node.has_weights() && offered) copy_layer(node, model.weights);
    }
  }
  // A shallower ResNet's tensors are all among a deeper one's.
  for (const auto& [name, stored] : tensors_) {
    if (architecture_named(model.architecture).resnet_stages < 4 &&
        name.starts_with("backbone.body.layer4"))
      continue;
    if (name.starts_with(kResNetPrefix) && !model.weights.contains(name)) {
      throw Error("the tensor {} has no place in {}", stored.first, model.architecture);
    }
  }
  if (model.image_graph.nodes[0].op == Op::kPixels)
    fold_standardising(model.image_graph.nodes[1], model.weights);
  for (Node& node : model.image_graph.nodes) {
    if (node.name.find("layer2") != std::string::npos) break;
    node.frozen = true;
  }
}

void ForeignWeights::copy_layer(const Node& node, Tensors& weights) const {
  const std::string prefix = node.name + ".";
  for (auto own = weights.lower_bound(prefix);
       own != weights.end() && own->first.starts_with(prefix); ++own) {
    auto& [name, tensor] = *own;
    if (!tensors_.contains(name)) throw Error("the tensor for {} is missing", name);
    const auto& [stored_name, stored] = tensors_.at(name);
    std::vector<std::int64_t> shape = tensor.shape;
    if (name.starts_with("roi_heads.box_") && shape.size() == 4)
      shape.resize(2);  // A linear layer.
    check_tensor(stored_name, stored, shape);
    if (name == kFirstLinear) {  // From channels first to channels last.
      tensor.values = swap_axes(stored.values, kPyramidChannels, kRegionCells * kRegionCells, 1);
    } else if (node.op == Op::kDeconv && shape.size() == 4) {  // From [in, out] to [out, in].
      tensor.values =
          swap_axes(stored.values, node.channels, node.channels, node.kernel * node.kernel);
    } else {
      tensor.values = stored.values;
    }
  }
}

}  // namespace lyco
