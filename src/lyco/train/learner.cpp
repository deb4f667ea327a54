#include "lyco/train/learner.h"

#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <tbb/parallel_for.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cmath>

#include "lyco/core/error.h"
#include "lyco/core/threads.h"
#include "lyco/train/device.h"
#include "lyco/train/loss.h"
#include "lyco/train/rcnn_loss.h"
#include "lyco/train/recipe.h"

namespace lyco {
namespace {

constexpr int kCalibrationShards = 8;

struct ShardResult {
  at::Tensor losses;
  std::vector<at::Tensor> gradients;  ///< Undefined for a weight that the shard did not reach.
};

/// Adds the other shards' losses and gradients to the first's.
ShardResult add_up(const std::vector<ShardResult>& shards) {
  ShardResult sum = shards.front();
  for (const ShardResult& shard : std::span(shards).subspan(1)) {
    sum.losses = sum.losses + shard.losses;
    for (std::size_t i = 0; const at::Tensor& gradient : shard.gradients) {
      at::Tensor& total = sum.gradients[i++];
      if (gradient.defined()) total = total.defined() ? total + gradient : gradient;
    }
  }
  return sum;
}

double norm_of(const std::vector<at::Tensor>& gradients) {
  double squares = 0;
  for (const at::Tensor& gradient : gradients) {
    if (gradient.defined()) squares += std::pow(gradient.norm().item<double>(), 2);
  }
  return std::sqrt(squares);
}

}  // namespace

struct Learner::State {
  Model start;
  const Dataset* data;
  LearnerOptions options;
  Recipe recipe =
      options.paper ? paper_recipe(start, options.seed) : quick_recipe(start, options.fine_tuning);
  TorchWeights weights = to_torch(start.weights, torch_device(options.device));
  TorchWeights average =
      recipe.averaged ? to_torch(start.weights, torch_device(options.device)) : TorchWeights();
  TorchWeights moments;
  std::vector<std::pair<std::string, Update>> updates;
  std::vector<at::Tensor> learnt;  ///< In the order of `updates`.

  void learn(const Node& node) {
    using namespace weight_name;
    for (const char* ending : {kKernel, kBias, kNormScale, kNormShift}) {
      const auto weight = weights.find(node.name + ending);
      const Update update = recipe.update(node, ending);
      if (weight == weights.end() || update.rule == Rule::kFrozen) continue;
      add_moments(weight->first, weight->second, update.rule, moments);
      updates.emplace_back(weight->first, update);
      learnt.push_back(weight->second.requires_grad_());
    }
  }

  /// The three sets of tensors under one list of names.
  TorchWeights all() const {
    TorchWeights named;
    for (const auto& [prefix, tensors] :
         {std::pair("weights/", &weights), {"average/", &average}, {"moments/", &moments}}) {
      for (const auto& [name, tensor] : *tensors) named[prefix + name] = tensor.detach();
    }
    return named;
  }

  /// Runs `job(i)` for each i below `count`. With one shard, LibTorch's own threads have the cores.
  template <typename Job>
  void for_each(std::size_t count, const Job& job) const {
    const auto run = [&](std::size_t i) {
      at::init_num_threads();
      at::Context::setFlushDenormal(true);
      job(i);
    };
    if (recipe.shards > 1) {
      tbb::parallel_for(std::size_t{0}, count, run);
    } else {
      for (std::size_t i = 0; i < count; ++i) run(i);
    }
  }

  at::Tensor losses(const TorchWeights& with, Step step, const ForwardOptions& forward,
                    Random& random) const {
    const std::vector<Example> images = recipe.draw(*data, step, random);
    if (!start.is_mask_rcnn()) return compute_losses(start, with, images, forward, random);
    const RcnnPass pass(start, with, images, forward);
    return pass.losses(pass.draw_samples(recipe.sample_sizes, random)).stacked();
  }

  ShardResult run_shard(Step step, std::uint64_t shard) const {
    Random random{options.seed, static_cast<std::uint64_t>(step.number), shard};
    // One shard alone moves the running statistics, so that no two threads write them.
    NormMode norm = shard == 0 ? NormMode::kBatchAndUpdate : NormMode::kBatch;
    if (step.progress >= recipe.batch_norm_until) norm = NormMode::kRunning;
    const at::Tensor share =
        losses(weights, step, {.norm = norm, .bf16 = options.bf16}, random) / recipe.shards;
    if (!share.requires_grad())
      return {share, std::vector<at::Tensor>(learnt.size())};  // All is crowd.
    return {share.detach(), torch::autograd::grad({share.sum()}, learnt, {}, /*retain_graph=*/false,
                                                  /*create_graph=*/false, /*allow_unused=*/true)};
  }
};

Learner::Learner(const Model& start, const Dataset& data, const LearnerOptions& options)
    : state_(std::make_unique<State>(start, &data, options)) {
  at::set_num_threads(std::max(thread_limit() / state_->recipe.shards, 1));
  for (const Graph* graph : start.graphs()) {
    for (const Node& node : graph->nodes) state_->learn(node);
  }
}

Learner::~Learner() = default;

LossValues Learner::step(int number, double progress) {
  const State& state = *state_;
  std::vector<ShardResult> shards(state.recipe.shards);
  state.for_each(shards.size(),
                 [&](std::size_t i) { shards[i] = state.run_shard({number, progress}, i); });
  const ShardResult sum = add_up(shards);
  const double norm = norm_of(sum.gradients);
  if (!std::isfinite(norm + sum.losses.sum().item<double>())) {
    throw Error("the loss is not finite at step {}", number);
  }

  const double factor = state.options.pace * state.recipe.rate_factor({number, progress});
  const double clip = state.recipe.max_gradient_norm / norm;
  state.for_each(sum.gradients.size(), [&](std::size_t i) {
    if (!sum.gradients[i].defined()) return;
    const auto& [name, peak] = state.updates[i];
    update_weight(name, clip < 1 ? sum.gradients[i] * clip : sum.gradients[i],
                  {peak.rule, peak.rate * factor}, number, state.weights, state.moments);
  });
  // The average reaches back over about the last twentieth of the steps so far.
  for (const auto& [name, average] : state.average) {
    average.lerp_(state.weights.at(name).detach(), 20.0 / (19 + number));
  }

  LossValues losses;
  for (std::int64_t i = 0; double& loss : losses) loss = sum.losses[i++].item<double>();
  return losses;
}

Model Learner::model() const {
  const TorchWeights& weights = state_->recipe.averaged ? state_->average : state_->weights;
  // A node's range is the mean of its largest magnitude in each of a few batches.
  std::array<Ranges, kCalibrationShards> peaks;
  state_->for_each(peaks.size(), [&](std::size_t i) {
    const at::NoGradGuard no_gradients;
    Random random{state_->options.seed, 0, i};
    const auto observe = [&](const Node& node, const at::Tensor& value) {
      float& peak = peaks.at(i)[node.name];
      peak = std::max(peak, value.abs().max().item<float>());
    };
    state_->losses(weights, {static_cast<int>(i) + 1, 1}, {.observe = observe}, random);
  });
  Model model = state_->start;
  model.weights = from_torch(weights);
  for (const Graph* graph : model.graphs()) {
    for (const Node& node : graph->nodes) {
      std::vector<float> seen;
      for (const Ranges& shard : peaks) {
        if (shard.contains(node.name)) seen.push_back(shard.at(node.name));
      }
      const float range =
          seen.empty() ? model.ranges[node.name] : static_cast<float>(cv::mean(seen)[0]);
      model.ranges[node.name] = std::max(range, 1e-3F);
    }
  }
  return model;
}

Tensors Learner::save() const { return from_torch(state_->all()); }

void Learner::restore(const Tensors& saved) {
  const TorchWeights stored = to_torch(saved);
  for (const auto& [name, tensor] : state_->all()) {
    if (!stored.contains(name) || stored.at(name).sizes() != tensor.sizes()) {
      throw Error("the tensor {} is missing or has another shape", name);
    }
    tensor.copy_(stored.at(name));
  }
}

}  // namespace lyco
