#include "lyco/train/learner.h"

#include <ATen/Parallel.h>
#include <tbb/parallel_for.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cmath>

#include "lyco/core/error.h"
#include "lyco/core/threads.h"
#include "lyco/train/augment.h"
#include "lyco/train/loss.h"
#include "lyco/train/optimizer.h"

namespace lyco {
namespace {

/// A step's batch is this many shards, which run side by side: for small layers that is quicker
/// than splitting each layer among the cores.
constexpr int kShards = 2;
constexpr double kMaxGradientNorm = 10;
constexpr Rates kFromScratchRates{.muon = 0.01, .adam = 0.004};
constexpr Rates kFineTuningRates{.muon = 0.005, .adam = 0.002};
constexpr int kWarmUpSteps = 40;
constexpr int kCalibrationShards = 8;

/// A short warm-up, a plateau, then a straight fall to zero.
double rate_factor(int step, double progress) {
  const double warm_up = std::max(static_cast<double>(step) / kWarmUpSteps, progress / 0.05);
  return std::min({warm_up, 1.0, (1 - progress) / 0.75});
}

/// The side and number of a shard's crops. Small ones show the most fruit for their cost. Larger
/// ones at the end are more like the whole images that the model will see.
std::pair<int, int> crop_plan(double progress) {
  if (progress < 0.75) return {192, 8};
  return progress < 0.9 ? std::pair(256, 5) : std::pair(320, 3);
}

std::vector<Example> draw_crops(const Dataset& data, double progress, Random& random) {
  const auto [side, count] = crop_plan(progress);
  std::vector<Example> crops(count);
  for (Example& crop : crops) crop = draw_crop(data, side, random);
  return crops;
}

/// Runs `job(i)` for each i below `count` on the TBB threads.
template <typename Job>
void in_parallel(std::size_t count, const Job& job) {
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    at::init_num_threads();
    at::Context::setFlushDenormal(true);
    job(i);
  });
}

struct Shard {
  at::Tensor losses;
  std::vector<at::Tensor> gradients;  ///< Undefined for a weight that the shard did not reach.
};

/// Adds the other shards' losses and gradients to the first's.
Shard add_up(const std::array<Shard, kShards>& shards) {
  Shard sum = shards.front();
  for (const Shard& shard : std::span(shards).subspan(1)) {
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
  TorchWeights weights = to_torch(start.weights);
  TorchWeights average = to_torch(start.weights);
  TorchWeights moments = initial_moments(weights);
  std::vector<std::string> learnt_names;
  std::vector<at::Tensor> learnt;

  /// The three sets of tensors under one list of names.
  TorchWeights all() const {
    TorchWeights named;
    for (const auto& [prefix, tensors] :
         {std::pair("weights/", &weights), {"average/", &average}, {"moments/", &moments}}) {
      for (const auto& [name, tensor] : *tensors) named[prefix + name] = tensor.detach();
    }
    return named;
  }

  Shard run_shard(std::uint64_t step, std::uint64_t shard, double progress) const {
    Random random{options.seed, step, shard};
    const std::vector<Example> crops = draw_crops(*data, progress, random);
    // One shard alone moves the running statistics, so that no two threads write them.
    const NormMode norm = shard == 0 ? NormMode::kBatchAndUpdate : NormMode::kBatch;
    const at::Tensor losses =
        compute_losses(start, weights, crops, {.norm = norm, .bf16 = options.bf16}, random) /
        kShards;
    return {losses.detach(),
            torch::autograd::grad({losses.sum()}, learnt, {}, /*retain_graph=*/false,
                                  /*create_graph=*/false, /*allow_unused=*/true)};
  }
};

Learner::Learner(const Model& start, const Dataset& data, const LearnerOptions& options)
    : state_(std::make_unique<State>(start, &data, options)) {
  at::set_num_threads(std::max(thread_limit() / kShards, 1));
  for (auto& [name, weight] : state_->weights) {
    if (!is_learnt(name)) continue;
    state_->learnt_names.push_back(name);
    state_->learnt.push_back(weight.requires_grad_());
  }
}

Learner::~Learner() = default;

LossValues Learner::step(int number, double progress) {
  const State& state = *state_;
  std::array<Shard, kShards> shards;
  in_parallel(kShards, [&](std::size_t i) { shards.at(i) = state.run_shard(number, i, progress); });
  const Shard sum = add_up(shards);
  const double norm = norm_of(sum.gradients);
  if (!std::isfinite(norm + sum.losses.sum().item<double>())) {
    throw Error("the loss is not finite at step {}", number);
  }

  const Rates peak = state.options.fine_tuning ? kFineTuningRates : kFromScratchRates;
  const double factor = rate_factor(number, progress);
  const double clip = std::min(kMaxGradientNorm / norm, 1.0);
  in_parallel(sum.gradients.size(), [&](std::size_t i) {
    if (!sum.gradients[i].defined()) return;
    update_weight(state.learnt_names[i], sum.gradients[i] * clip,
                  {peak.muon * factor, peak.adam * factor}, number, state.weights, state.moments);
  });
  // The average reaches back over about the last twentieth of the steps so far.
  for (const auto& [name, weight] : state.weights) {
    state.average.at(name).lerp_(weight.detach(), 20.0 / (19 + number));
  }

  LossValues losses;
  for (std::int64_t i = 0; double& loss : losses) loss = sum.losses[i++].item<double>();
  return losses;
}

Model Learner::model() const {
  // A node's range is the mean of its largest magnitude in each of a few batches.
  std::array<Ranges, kCalibrationShards> peaks;
  in_parallel(peaks.size(), [&](std::size_t i) {
    Random random{state_->options.seed, 0, i};
    const auto observe = [&](const Node& node, const at::Tensor& value) {
      peaks.at(i)[node.name] = value.abs().max().item<float>();
    };
    compute_losses(state_->start, state_->average, draw_crops(*state_->data, 1, random),
                   {.observe = observe}, random);
  });
  Model model = state_->start;
  model.weights = from_torch(state_->average);
  for (const Graph* graph : {&model.image_graph, &model.mask_graph}) {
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
