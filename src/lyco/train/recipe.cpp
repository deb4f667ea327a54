#include "lyco/train/recipe.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "lyco/core/error.h"
#include "lyco/net/architectures.h"
#include "lyco/net/maskrcnn/network.h"
#include "lyco/train/data/augment.h"
#include "lyco/train/data/views.h"

namespace lyco {
namespace {

constexpr double kMaxGradientNorm = 10;
/// Over the number of images, this is the decay of fine-tuning.
constexpr double kFineTuningHold = 100;
/// From here on, the few large crops of a shard differ too much in their light for batch norm.
constexpr double kSettled = 0.8;

/// A short warm-up, a plateau, then a straight fall to zero.
double quick_schedule(Step step) {
  constexpr double kWarmUpSteps = 40;
  const double warm_up = std::max(step.number / kWarmUpSteps, step.progress / 0.05);
  return std::min({warm_up, 1.0, (1 - step.progress) / 0.75});
}

/// A warm-up from a third, of 500 steps or a tenth of a short run, then two tenfold cuts.
double detectron_schedule(Step step) {
  const double warm_up = std::min(std::max((step.number - 1) / 500.0, step.progress / 0.1), 1.0);
  return (1 + 2 * warm_up) / 3 * (step.progress < 2.0 / 3 ? 1 : 0.1) *
         (step.progress < 8.0 / 9 ? 1 : 0.1);
}

/// A new model first learns what a fruit is, and ends on crops that are more like real photos.
double variety_at(Step step, bool fine_tuning) {
  constexpr double kRampSteps = 600;
  constexpr double kMild = 0.5;
  if (fine_tuning) return kMild;
  return std::min(step.number / kRampSteps, step.progress < 0.9 ? 1 : kMild);
}

/// The crops of a shard.
struct Crops {
  int side;
  int count;
};

std::vector<Example> draw_crops(const Dataset& data, Crops crops, double variety, Random& random) {
  const auto key = static_cast<std::uint64_t>(random.index(std::numeric_limits<int>::max()));
  std::vector<Example> examples(crops.count);
  tbb::parallel_for(std::size_t{0}, examples.size(), [&](std::size_t i) {
    Random own{key, i};
    examples[i] = draw_crop(data, crops.side, variety, own);
  });
  return examples;
}

/// Small crops show the most fruit for their cost. Larger ones at the end are more like the whole
/// images that the model will see.
Crops crops_for_cpu(bool large_model, double progress) {
  if (progress < 0.55) return large_model ? Crops{256, 5} : Crops{192, 8};
  if (progress < kSettled) return large_model ? Crops{320, 4} : Crops{256, 5};
  return {large_model ? 384 : 320, 3};
}

/// A GPU has the time for large crops throughout, which alone hold the whole of a large fruit.
Crops crops_for_gpu(bool large_model, int step) {
  constexpr auto kFastCycle =
      std::to_array<Crops>({{256, 192}, {384, 88}, {256, 192}, {384, 88}, {256, 192}, {576, 40}});
  constexpr auto kAccurateCycle =
      std::to_array<Crops>({{288, 96}, {448, 40}, {288, 96}, {448, 40}, {288, 96}, {704, 16}});
  return (large_model ? kAccurateCycle : kFastCycle).at(step % kFastCycle.size());
}

/// What weights knew at the start is worth keeping, so they decay towards it. `hold` is that decay
/// in fine-tuning.
Update dense_update(const Node& node, std::string_view ending, double pace,
                    std::optional<double> hold) {
  using namespace weight_name;
  if (node.frozen || ending == kNormMean || ending == kNormVariance) return {};
  const bool pretrained = node.name.starts_with(kResNetPrefix);
  if (node.norm && ending == kKernel)
    return {Rule::kMuon, 0.01 * pace, hold.value_or(pretrained ? 0.025 : 0.05), hold || pretrained};
  return {Rule::kAdam, (pretrained ? 0.002 : 0.004) * pace, hold.value_or(0), hold.has_value()};
}

/// A trained model goes on as its training ended: on large crops, with its batch norm settled.
Recipe dense_recipe(const Model& model, std::size_t images, bool fine_tuning, Device device) {
  const bool gpu = device == Device::kCuda;
  // Larger steps adapt no sooner, and leave a noise in the weights that minutes do not settle.
  const double pace = (fine_tuning ? 0.125 : 1) * (gpu ? 1.5 : 1);
  std::optional<double> hold;
  if (fine_tuning) hold = kFineTuningHold / static_cast<double>(std::max<std::size_t>(images, 15));
  const auto update = [=](const Node& node, std::string_view ending) {
    return dense_update(node, ending, pace, hold);
  };
  const bool large = architecture_named(model.architecture).resnet_stages > 0;
  const auto draw = [=](const Dataset& data, Step step, Random& random) {
    const Crops crops = gpu ? crops_for_gpu(large, step.number)
                            : crops_for_cpu(large, fine_tuning ? 1 : step.progress);
    return draw_crops(data, crops, variety_at(step, fine_tuning), random);
  };
  const double settled = gpu ? 1 : kSettled;
  return {.shards = gpu ? 1 : 2,
          .draw = draw,
          .update = update,
          .rate_factor = quick_schedule,
          .batch_norm_until = fine_tuning ? 0 : settled,
          .max_gradient_norm = kMaxGradientNorm,
          .averaged = true};
}

/// One or two images are too few for batch norm, so Mask R-CNN keeps it as it came.
bool rcnn_learns(const Node& node, std::string_view ending) {
  return !node.frozen && (ending == weight_name::kKernel || ending == weight_name::kBias);
}

Recipe rcnn_recipe(const Model& model, bool fine_tuning, Device device) {
  const bool gpu = device == Device::kCuda;
  const double pace = (fine_tuning ? 0.5 : 1) * (gpu ? 1.3 : 1);
  const Crops crops{std::clamp(model.size / 64 * 32, 128, 512), gpu ? 16 : 2};
  const auto draw = [=](const Dataset& data, Step step, Random& random) {
    return draw_crops(data, crops, variety_at(step, fine_tuning), random);
  };
  const auto update = [pace](const Node& node, std::string_view ending) -> Update {
    if (!rcnn_learns(node, ending)) return {};
    if (node.norm) return {Rule::kAdam, 6e-5 * pace};
    // Muon's cost grows with the cube of a layer's width.
    if (node.channels > kPyramidChannels) return {Rule::kAdam, 1.5e-4 * pace};
    const bool hidden_kernel = ending == weight_name::kKernel && node.channels == kPyramidChannels;
    return hidden_kernel ? Update{Rule::kMuon, 0.005 * pace, 0.05}
                         : Update{Rule::kAdam, 5e-4 * pace};
  };
  return {.draw = draw,
          .sample_sizes = {.anchors = 128, .proposals = 300, .regions = 96, .masks = 8},
          .update = update,
          .rate_factor = quick_schedule,
          .max_gradient_norm = kMaxGradientNorm,
          .averaged = true};
}

}  // namespace

Recipe quick_recipe(const Model& model, const Dataset& data, bool fine_tuning, Device device) {
  return head_of(model) == Head::kRegions ? rcnn_recipe(model, fine_tuning, device)
                                          : dense_recipe(model, data.size(), fine_tuning, device);
}

Recipe paper_recipe(const Model& model, std::uint64_t seed) {
  const double rate = architecture_named(model.architecture).paper_rate;
  if (rate == 0) throw Error("the paper has no rate for {}", model.architecture);
  // Every image comes once before any comes again.
  const auto draw = [seed](const Dataset& data, Step step, Random& /*random*/) {
    const auto [epoch, place] = std::div(step.number - 1, static_cast<int>(data.size()));
    std::vector<int> order(data.size());
    std::iota(order.begin(), order.end(), 0);
    Random{seed, static_cast<std::uint64_t>(epoch)}.shuffle(order);
    return std::vector{whole_image(data.at(order[place]))};
  };
  const auto update = [rate](const Node& node, std::string_view ending) {
    return rcnn_learns(node, ending) ? Update{Rule::kSgd, rate} : Update{};
  };
  return {.draw = draw, .update = update, .rate_factor = detectron_schedule};
}

}  // namespace lyco
