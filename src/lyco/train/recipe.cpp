#include "lyco/train/recipe.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "lyco/core/error.h"
#include "lyco/net/dense.h"
#include "lyco/net/maskrcnn.h"
#include "lyco/train/augment.h"

namespace lyco {
namespace {

constexpr double kMaxGradientNorm = 10;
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

std::vector<Example> draw_crops(const Dataset& data, int side, int count, Random& random) {
  std::vector<Example> crops(count);
  for (Example& crop : crops) crop = draw_crop(data, side, random);
  return crops;
}

/// The crops of a shard, until a run has come so far.
struct Phase {
  double until;
  int side;
  int count;
};

/// Small crops show the most fruit for their cost. Larger ones at the end are more like the whole
/// images that the model will see.
using Phases = std::array<Phase, 3>;
constexpr Phases kFastPhases{{{0.55, 192, 8}, {kSettled, 256, 5}, {1, 320, 3}}};
constexpr Phases kAccuratePhases{{{0.55, 256, 5}, {kSettled, 320, 4}, {1, 384, 3}}};

const Phase& phase_at(const Phases& phases, double progress) {
  return *std::ranges::upper_bound(phases.begin(), phases.end() - 1, progress, {}, &Phase::until);
}

/// A trained model goes on as its training ended: on large crops, with its batch norm settled.
Recipe dense_recipe(const Model& model, bool fine_tuning) {
  // Larger steps adapt no sooner, and leave a noise in the weights that minutes do not settle.
  const double pace = fine_tuning ? 0.125 : 1;
  const auto update = [pace](const Node& node, std::string_view ending) -> Update {
    using namespace weight_name;
    if (node.frozen || ending == kNormMean || ending == kNormVariance) return {};
    const double share = pace * (node.name.starts_with(kResNetPrefix) ? 0.6 : 1);
    return node.norm && ending == kKernel ? Update{Rule::kMuon, 0.01 * share}
                                          : Update{Rule::kAdam, 0.004 * share};
  };
  const Phases& phases = model.architecture == kAccurate ? kAccuratePhases : kFastPhases;
  const auto draw = [phases, fine_tuning](const Dataset& data, Step step, Random& random) {
    const Phase& phase = phase_at(phases, fine_tuning ? 1 : step.progress);
    return draw_crops(data, phase.side, phase.count, random);
  };
  return {.shards = 2,
          .draw = draw,
          .update = update,
          .rate_factor = quick_schedule,
          .batch_norm_until = fine_tuning ? 0 : kSettled,
          .max_gradient_norm = kMaxGradientNorm,
          .averaged = true};
}

/// One or two images are too few for batch norm, so Mask R-CNN keeps it as it came.
bool rcnn_learns(const Node& node, std::string_view ending) {
  return !node.frozen && (ending == weight_name::kKernel || ending == weight_name::kBias);
}

Recipe rcnn_recipe(const Model& model, bool fine_tuning) {
  const double pace = fine_tuning ? 0.5 : 1;
  const int side = std::clamp(model.size / 64 * 32, 128, 512);
  const auto update = [pace](const Node& node, std::string_view ending) -> Update {
    if (!rcnn_learns(node, ending)) return {};
    if (node.norm) return {Rule::kAdam, 6e-5 * pace};
    // Muon's cost grows with the cube of a layer's width.
    if (node.channels > kPyramidChannels) return {Rule::kAdam, 1.5e-4 * pace};
    const bool hidden_kernel = ending == weight_name::kKernel && node.channels == kPyramidChannels;
    return hidden_kernel ? Update{Rule::kMuon, 0.005 * pace} : Update{Rule::kAdam, 5e-4 * pace};
  };
  return {.draw = [side](const Dataset& data, Step /*step*/,
                         Random& random) { return draw_crops(data, side, 2, random); },
          .sample_sizes = {.anchors = 128, .proposals = 300, .regions = 96, .masks = 8},
          .update = update,
          .rate_factor = quick_schedule,
          .max_gradient_norm = kMaxGradientNorm,
          .averaged = true};
}

}  // namespace

Recipe quick_recipe(const Model& model, bool fine_tuning) {
  return (model.is_mask_rcnn() ? rcnn_recipe : dense_recipe)(model, fine_tuning);
}

Recipe paper_recipe(const Model& model, std::uint64_t seed) {
  const ResNet* resnet = find_resnet(model.architecture);
  if (resnet == nullptr) throw Error("the paper has no rate for {}", model.architecture);
  // Every image comes once before any comes again.
  const auto draw = [seed](const Dataset& data, Step step, Random& /*random*/) {
    const auto [epoch, place] = std::div(step.number - 1, static_cast<int>(data.size()));
    std::vector<int> order(data.size());
    std::iota(order.begin(), order.end(), 0);
    Random{seed, static_cast<std::uint64_t>(epoch)}.shuffle(order);
    return std::vector{whole_image(data.at(order[place]))};
  };
  const auto update = [rate = resnet->paper_rate](const Node& node, std::string_view ending) {
    return rcnn_learns(node, ending) ? Update{Rule::kSgd, rate} : Update{};
  };
  return {.draw = draw, .update = update, .rate_factor = detectron_schedule};
}

}  // namespace lyco
