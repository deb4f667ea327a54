#include "lyco/train/start.h"

#include "lyco/core/error.h"
#include "lyco/io/files.h"
#include "lyco/io/safetensors.h"
#include "lyco/net/architectures.h"
#include "lyco/net/foreign_weights.h"
#include "lyco/net/model_file.h"
#include "lyco/train/checkpoint.h"
#include "lyco/train/hub.h"

namespace lyco {
namespace {

Model make_model(std::string_view architecture, const std::vector<FruitClass>& classes,
                 std::uint64_t seed) {
  return architecture_named(architecture).make(classes, seed);
}

Start from_own(Model model, const TrainOptions& options, const ClassChoice& choose_classes) {
  if (!options.architecture.empty() && options.architecture != model.architecture) {
    throw Error("is a {} model, but --arch asks for {}", model.architecture, options.architecture);
  }
  replace_classes(model, choose_classes(model.classes));
  return {.model = std::move(model), .fine_tuning = true};
}

Start from_foreign(const ForeignWeights& weights, const TrainOptions& options,
                   const std::vector<FruitClass>& classes, Progress& progress) {
  if (!options.architecture.empty() && architecture_named(options.architecture).resnet_stages == 0)
    throw Error("holds a ResNet, which --arch {} cannot use", options.architecture);
  Model model =
      make_model(options.architecture.empty() ? weights.architecture() : options.architecture,
                 classes, options.seed);
  weights.copy_into(model);
  const bool whole = weights.has_classes(classes.size());
  if (weights.is_whole() && !whole) {
    progress.note(
        "The starting weights have another number of classes, so the last layers start afresh.");
  }
  return {.model = std::move(model), .fine_tuning = whole};
}

/// A checkpoint names neither its architecture nor its classes, so its weights have to tell.
Start from_checkpoint(const Tensors& stored, const TrainOptions& options,
                      const ClassChoice& choose_classes) {
  Tensors weights;
  for (const std::string prefix : {"weights/", "average/"}) {
    for (const auto& [name, tensor] : stored) {
      if (name.starts_with(prefix)) weights[name.substr(prefix.size())] = tensor;
    }
  }
  const std::string_view architecture =
      weights.contains("stage1.down.weight") ? kFast : ForeignWeights(weights).architecture();
  Model model = make_model(architecture, choose_classes({}), options.seed);
  for (auto& [name, tensor] : model.weights) {
    if (weights.contains(name) && weights.at(name).shape == tensor.shape) {
      tensor = weights.at(name);
    } else if (name.ends_with(weight_name::kNormScale)) {
      // A residual block that it lacks then changes nothing.
      std::ranges::fill(tensor.values, 0.0F);
    }
  }
  for (Node& node : model.image_graph.nodes) {
    const std::string kernel = node.name + weight_name::kKernel;
    node.frozen = weights.contains(kernel) && !stored.contains("moments/" + kernel);
  }
  return from_own(std::move(model), options, choose_classes);
}

/// What --init is by default.
std::string default_init(const std::string& architecture) {
  if (architecture.empty()) return kFast;
  const std::string_view weights = architecture_named(architecture).imagenet_weights;
  return weights.empty() ? kRandomInit : std::string(weights);
}

Start from_stored(const std::string& init, const TrainOptions& options,
                  const ClassChoice& choose_classes, Progress& progress) {
  const fs::path path =
      is_hub_name(init) && !fs::exists(init) ? fetch_from_hub(init, progress) : locate_model(init);
  Start start = within(path.string(), [&] {
    Safetensors contents = decode_safetensors(read_file(path));
    if (is_model(contents))
      return from_own(decode_model(std::move(contents)), options, choose_classes);
    if (is_checkpoint(contents)) return from_checkpoint(contents.tensors, options, choose_classes);
    return from_foreign(ForeignWeights(std::move(contents.tensors)), options, choose_classes({}),
                        progress);
  });
  start.origin = bundled_models().contains(init) ? fmt::format("the bundled {} model", init) : init;
  return start;
}

}  // namespace

Start make_start(const TrainOptions& options, const ClassChoice& choose_classes,
                 Progress& progress) {
  const std::string init = options.init.empty() ? default_init(options.architecture) : options.init;
  Start start = init == kRandomInit
                    ? Start{make_model(options.architecture, choose_classes({}), options.seed),
                            "random weights"}
                    : from_stored(init, options, choose_classes, progress);
  if (options.size)
    std::tie(start.model.size, start.model.short_side) = std::pair(*options.size, 0);
  for (const Graph* graph : start.model.graphs()) node_levels(*graph);  // Refuses too many classes.
  return start;
}

}  // namespace lyco
