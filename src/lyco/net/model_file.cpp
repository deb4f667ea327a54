#include "lyco/net/model_file.h"

#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/encoding.h"
#include "lyco/io/files.h"
#include "lyco/io/installation.h"
#include "lyco/io/json.h"
#include "lyco/io/safetensors.h"
#include "lyco/net/architectures.h"
#include "lyco/net/dense/network.h"
#include "lyco/net/maskrcnn/network.h"

namespace lyco {

NLOHMANN_JSON_SERIALIZE_ENUM(Op, {{Op::kPixels, "pixels"},
                                  {Op::kFeatures, "features"},
                                  {Op::kValues, "values"},
                                  {Op::kConv, "conv"},
                                  {Op::kDeconv, "deconv"},
                                  {Op::kMaxPool, "max_pool"},
                                  {Op::kUpsample, "upsample"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Node, name, op, input, residual, channels, kernel,
                                                stride, norm, relu, groups, frozen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Graph, nodes, outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MaskWindow, cells, margin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DenseRules, consensus, edge_power, largest_familiar_fruit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Model, architecture, image_graph, mask_graph, proposal_graph,
                                   region_graph, mask_window, ranges, classes, size, short_side,
                                   min_score, rules, licence)

namespace {

constexpr const char* kVersionKey = "lyco_format_version";
constexpr const char* kModelKey = "lyco_model";
constexpr const char* kExtension = ".safetensors";

void require(bool holds, const char* what) {
  if (!holds) throw Error("{} is invalid", what);
}

/// Adds what later versions store, with the values by which the model's own version ran.
Json upgrade(Json model, double version) {
  if (version < 2)
    model.update({{"proposal_graph", Graph()}, {"region_graph", Graph()}, {"short_side", 0}});
  if (version < 3) {
    model["rules"] =
        DenseRules{.consensus = 0,
                   .edge_power = 1.6,
                   .largest_familiar_fruit = model.at("architecture") == kAccurate ? 160.0 : 280.0};
  }
  return model;
}

fs::path bundled_folder() { return installation_folder() / "share/lyco/models"; }

void check_dense_graphs(const Model& model) {
  const Graph& image = model.image_graph;
  const Graph& mask = model.mask_graph;
  require(image.outputs.size() == kImageOutputCount && mask.outputs.size() == 1, "an output list");
  require(std::ranges::min(node_levels(image)) == 0 && model.proposal_graph.nodes.empty() &&
              model.region_graph.nodes.empty(),
          "the image graph");
  const auto channels = [&](ImageOutput i) { return image.nodes[image.outputs[i]].channels; };
  require(image.nodes[0].op == Op::kPixels && image.nodes[0].channels == 3, "the image input");
  require(channels(kBoxOutput) == kBoxChannels &&
              std::cmp_equal(channels(kClassOutput), model.classes.size()) &&
              model.stride_of(kBoxOutput) == model.stride_of(kClassOutput),
          "the dense head");
  const auto [cells, margin] = model.mask_window;
  require(mask.nodes[0].op == Op::kFeatures && mask.nodes[0].channels == channels(kFeatureOutput) &&
              mask.nodes[mask.outputs[0]].channels == 1 &&
              node_levels(mask)[mask.outputs[0]] == 0 && cells >= 4 && cells <= 256 &&
              cells % coarsest_stride(mask) == 0 && margin >= 0 && margin <= 1,
          "the mask head");
}

void check_model(const Model& model) {
  for (const Graph* graph : model.graphs()) node_levels(*graph);
  if (head_of(model) == Head::kRegions) {
    require(has_mask_rcnn_graphs(model), "a graph of Mask R-CNN");
  } else {
    check_dense_graphs(model);
  }
  require(model.size >= kMinNetworkSize && model.size <= kMaxNetworkSize &&
              (model.short_side == 0 || model.short_side >= kMinNetworkSize),
          "the size");
  require(model.min_score >= 0 && model.min_score <= 1, "the default score");
  const auto [consensus, edge_power, largest] = model.rules;
  require(consensus >= 0 && consensus <= 1 && edge_power >= 1 && largest > 0, "a rule");
  for (const Graph* graph : model.graphs()) {
    for (const Node& node : graph->nodes) {
      const auto range = model.ranges.find(node.name);
      require(range != model.ranges.end() && std::isnormal(range->second) && range->second > 0,
              "an int8 range");
    }
  }
  for (const auto& [name, shape] : model.shapes()) {
    const auto tensor = model.weights.find(name);
    if (tensor == model.weights.end()) throw Error("the tensor {} is missing", name);
    check_tensor(name, tensor->second, shape);
  }
}

double checked_version(const std::string& text) {
  const std::optional<double> version = parse_number(text);
  if (!version)
    throw Error("is a safetensors file, but not a lyco model; `lyco train --init` makes one of it");
  if (*version > kModelFormatVersion) {
    throw Error("has format version {}, which is newer than this lyco reads ({}); upgrade lyco",
                text, kModelFormatVersion);
  }
  return *version;
}

}  // namespace

std::string encode_model(const Model& model) {
  return encode_safetensors({.tensors = model.weights,
                             .metadata = {{kVersionKey, std::to_string(kModelFormatVersion)},
                                          {kModelKey, Json(model).dump()}}},
                            StoredAs::kF16);
}

bool is_model(const Safetensors& contents) { return contents.metadata.contains(kVersionKey); }

Model decode_model(Safetensors contents) {
  const double version = checked_version(contents.metadata[kVersionKey]);
  try {
    Model model = upgrade(parse_metadata(contents.metadata[kModelKey]), version);
    model.weights = std::move(contents.tensors);
    check_model(model);
    return model;
  } catch (const std::exception& error) {
    throw Error("is damaged: {}", error.what());
  }
}

Model decode_model(std::string_view bytes) { return decode_model(decode_safetensors(bytes)); }

std::set<std::string> bundled_models() {
  std::set<std::string> names;
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(bundled_folder(), no_folder)) {
    if (entry.path().extension() == kExtension) names.insert(entry.path().stem().string());
  }
  return names;
}

fs::path locate_model(const std::string& name_or_path) {
  const fs::path folder = bundled_folder();
  const std::set<std::string> names = bundled_models();
  if (names.contains(name_or_path)) return folder / (name_or_path + kExtension);
  if (!fs::exists(name_or_path)) {
    throw Error("{}: is neither a model file nor a bundled model ({})", name_or_path,
                names.empty() ? "there are none in " + folder.string()
                              : fmt::to_string(fmt::join(names, ", ")));
  }
  const fs::path path = name_or_path;
  return fs::is_directory(path) ? path / "model.safetensors" : path;
}

StoredModel load_model(const std::string& name_or_path) {
  const fs::path path = locate_model(name_or_path);
  return within(path.string(), [&] {
    const std::string bytes = read_file(path);
    return StoredModel{decode_model(bytes), path, sha256_hex(bytes)};
  });
}

}  // namespace lyco
