#include "lyco/net/maskrcnn/network.h"

#include <numeric>
#include <regex>

#include "lyco/net/foreign_weights.h"
#include "lyco/net/model_file.h"
#include "lyco/testing/support.h"

namespace lyco {
namespace {

using Renames = std::vector<std::pair<const char*, const char*>>;

constexpr ResNet kNarrow{"maskrcnn-r50", 1, 1, 4};

Model narrow_model(std::uint64_t seed) {
  return make_mask_rcnn(kNarrow, {{"green"}, {"red", true}}, seed);
}

/// The tensors whose names start with `prefix`, named and shaped as torchvision has them.
Tensors as_torchvision(const Model& model, std::string_view prefix, Renames renames = {}) {
  renames.insert(renames.begin(), {{R"(conv(\d)\.norm)", "bn$1"}, {R"(\.0\.norm)", ".1"}});
  Tensors tensors;
  for (auto [name, tensor] : model.weights) {
    if (!name.starts_with(prefix)) continue;
    if (name.starts_with("roi_heads.box") && tensor.shape.size() == 4) tensor.shape.resize(2);
    std::string renamed = name;
    for (const auto& [from, to] : renames)
      renamed = std::regex_replace(renamed, std::regex(from), to);
    tensors[renamed] = std::move(tensor);
  }
  return tensors;
}

TEST(MaskRcnn, HasAsManyWeightsAsTorchvisions) {
  std::int64_t count = 0;
  for (const auto& [name, tensor] :
       make_mask_rcnn(kResNets[0], std::vector<FruitClass>(90), 0).weights) {
    if (name.find(".norm.") == std::string::npos) count += std::ssize(tensor.values);
  }
  EXPECT_EQ(count, 44'401'393);
}

TEST(MaskRcnn, KeepsItsClassesThroughAChangeAndItsFile) {
  Model model = narrow_model(1);
  std::vector<float>& biases = model.weights.at("roi_heads.box_predictor.bbox_pred.bias").values;
  std::iota(biases.begin(), biases.end(), 1);
  replace_classes(model, {{"red", true}, {"flower"}});
  for (const Graph* graph : model.graphs()) {
    for (const Node& node : graph->nodes) model.ranges[node.name] = 1;
  }
  const Model read = decode_model(encode_model(model));
  EXPECT_THAT(read.weights.at("roi_heads.box_predictor.bbox_pred.bias").values,
              ElementsAre(1, 2, 3, 4, 9, 10, 11, 12, 0, 0, 0, 0));
  EXPECT_TRUE(read.image_graph == model.image_graph && read.region_graph == model.region_graph);
  EXPECT_EQ(read.short_side, 800);

  model.classes.pop_back();
  EXPECT_THAT([&] { decode_model(encode_model(model)); }, FailsWith("graph of Mask R-CNN"));
}

TEST(ForeignWeights, TakesAResNetByEachToolsNames) {
  const Model source = narrow_model(1);
  const Renames timm{{R"(^backbone\.body\.)", ""}};
  const Renames detr{{R"(^backbone\.body\.)", "model.backbone.conv_encoder.model."}};
  const Renames transformers{{R"(^backbone\.body\.conv1)", "resnet.embedder.embedder.convolution"},
                             {R"(^backbone\.body\.bn1)", "resnet.embedder.embedder.normalization"},
                             {R"(^backbone\.body\.layer2\.)", "resnet.encoder.stages.1.layers."},
                             {R"((layers\.\d)\.conv3)", "$1.layer.2.convolution"},
                             {R"((layers\.\d)\.bn3)", "$1.layer.2.normalization"},
                             {R"((layers\.\d)\.downsample\.0)", "$1.shortcut.convolution"},
                             {R"((layers\.\d)\.downsample\.1)", "$1.shortcut.normalization"}};
  Model model = narrow_model(2);
  for (const Renames& renames : {timm, detr, transformers}) {
    Tensors tensors = as_torchvision(source, kResNetPrefix, renames);
    tensors["fc.bias"] = Tensor::filled({1000}, 0);
    const ForeignWeights weights(tensors);
    EXPECT_FALSE(weights.is_whole());
    weights.copy_into(model);
    EXPECT_TRUE(as_torchvision(model, kResNetPrefix) == as_torchvision(source, kResNetPrefix));
  }
  for (const Node& node : model.image_graph.nodes) {
    EXPECT_EQ(node.frozen,
              std::regex_search(node.name, std::regex(R"(^image|body\.(conv1|layer1))")))
        << node.name;
  }
}

TEST(ForeignWeights, TakesAWholeModelByItsOldNames) {
  const Model source = narrow_model(1);
  const ForeignWeights weights(as_torchvision(source, "",
                                              {{R"((_blocks\.\d)\.0)", "$1"},
                                               {R"(head\.conv\.0\.0)", "head.conv"},
                                               {R"(mask_head\.2\.0)", "mask_head.mask_fcn3"}}));
  EXPECT_TRUE(weights.has_classes(2));
  Model model = make_mask_rcnn(kNarrow, {{"tomato"}}, 2);
  weights.copy_into(model);
  for (const char* part : {"backbone", "rpn", "roi_heads.mask_head"}) {
    EXPECT_TRUE(as_torchvision(model, part) == as_torchvision(source, part)) << part;
  }
  EXPECT_EQ(model.weights.at("roi_heads.box_predictor.cls_score.bias").values.size(), 2);
}

TEST(ForeignWeights, AreRefusedByTensorName) {
  Model model = narrow_model(1);
  const auto with = [&](const auto& change) {
    Tensors tensors = as_torchvision(model, kResNetPrefix, {{R"(^backbone\.body\.)", ""}});
    change(tensors);
    return [tensors, &model] { ForeignWeights(tensors).copy_into(model); };
  };
  EXPECT_THAT(with([](Tensors& t) { t["layer2.1.bn2.bias"] = Tensor::filled({7}, 0); }),
              FailsWith("layer2.1.bn2.bias has the shape [7], not [8]"));
  EXPECT_THAT(with([](Tensors& t) { t.erase("layer4.2.conv3.weight"); }),
              FailsWith("layer4.2.conv3.weight is missing"));
  EXPECT_THAT(with([](Tensors& t) { t["layer3.6.conv1.weight"] = t["conv1.weight"]; }),
              FailsWith("layer3.6.conv1.weight has no place"));
  EXPECT_THAT(with([](Tensors& t) { t["bn1.running_var"].values[0] = 1e6; }),
              FailsWith("bn1.running_var is not finite"));
  EXPECT_THAT(with([](Tensors& t) { t.clear(); }), FailsWith("neither"));
}

}  // namespace
}  // namespace lyco
