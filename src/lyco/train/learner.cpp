#include "lyco/train/learner.h"

#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cmath>

#include "lyco/core/error.h"
#include "lyco/core/threads.h"
#include "lyco/train/batches.h"
#include "lyco/train/device.h"

namespace lyco {
namespace {

constexpr int kCalibrationBatches = 8;
constexpr int kStepsAhead = 6;

struct ShardResult {
  at::Tensor losses;
  std::vector<at::Tensor>
      gradients;  ///< Flat; undefined for a weight that the shard did not reach.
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

std::vector<at::Tensor> values_of(const TorchWeights& weights) {
  std::vector<at::Tensor> values;
  for (const auto& [name, tensor] : weights) values.push_back(tensor.detach());
  return values;
}

/// The mean, over a few parts of `value`, of each part's largest magnitude. A part is about a
/// photo's worth, so that the figure does not grow with the batch.
float typical_peak(const at::Tensor& value, std::int64_t parts) {
  std::vector<at::Tensor> peaks = value.chunk(parts);
  for (at::Tensor& peak : peaks) peak = peak.abs().max();
  return at::stack(peaks).to(at::kFloat).mean().item<float>();
}

}  // namespace

struct Learner::State {
  Model start;
  const Dataset* data;
  LearnerOptions options;
  at::Device device = torch_device(options.device);
  Recipe recipe = options.paper ? paper_recipe(start, options.seed)
                                : quick_recipe(start, *data, options.fine_tuning, options.device);
  TorchWeights weights = to_torch(start.weights, device);
  TorchWeights average = recipe.averaged ? to_torch(start.weights, device) : TorchWeights();
  Optimizer optimizer;
  BatchQueue batches{start, *data, recipe, options.seed, device};

  void learn(const Node& node) {
    using namespace weight_name;
    for (const char* ending : {kKernel, kBias, kNormScale, kNormShift}) {
      const auto weight = weights.find(node.name + ending);
      const Update update = recipe.update(node, ending);
      if (weight != weights.end() && update.rule != Rule::kFrozen)
        optimizer.add(weight->first, weight->second, update);
    }
  }

  /// All that changes in training, under one list of names.
  TorchWeights all() const {
    TorchWeights named;
    const auto add = [&](const char* prefix, const TorchWeights& tensors) {
      for (const auto& [name, tensor] : tensors) named[prefix + name] = tensor.detach();
    };
    add("weights/", weights);
    add("average/", average);
    add("moments/", optimizer.moments());
    return named;
  }

  /// Runs `job(i)` for each i below `count`. With one shard, LibTorch's own threads or the GPU do
  /// the work side by side.
  template <typename Job>
  void for_each(std::size_t count, const Job& job) const {
    const auto run = [&](std::size_t i) {
      at::init_num_threads();
      // Only for the job, as the same thread also draws crops, which must not depend on that.
      at::Context::setFlushDenormal(true);
      tbb::this_task_arena::isolate([&] { job(i); });
      at::Context::setFlushDenormal(false);
    };
    if (recipe.shards > 1) {
      tbb::parallel_for(std::size_t{0}, count, run);
    } else {
      for (std::size_t i = 0; i < count; ++i) run(i);
    }
  }

  void order_ahead(Step step) {
    // On the CPU no core is idle, so all draw a step's own batches just before it.
    const int last = step.number + (device.is_cuda() ? kStepsAhead : 0);
    for (int number = step.number; number <= last; ++number) {
      if (options.steps && number > *options.steps) return;
      batches.order({number, options.steps ? (number - 1.0) / *options.steps : step.progress});
    }
  }

  ShardResult run_shard(Step step, const Batch& batch, bool first) const {
    // One shard alone moves the running statistics, so that no two threads write them.
    ForwardOptions forward{.norm = first ? NormMode::kBatchAndUpdate : NormMode::kBatch,
                           .bf16 = options.bf16};
    if (step.progress >= recipe.batch_norm_until) forward.norm = NormMode::kRunning;
    const at::Tensor losses = batch(weights, forward) / recipe.shards;
    ShardResult result{losses.detach(), std::vector<at::Tensor>(optimizer.weights().size())};
    if (!losses.requires_grad()) return result;  // All is crowd.
    result.gradients = torch::autograd::grad({losses.sum()}, optimizer.weights(), {},
                                             /*retain_graph=*/false,
                                             /*create_graph=*/false, /*allow_unused=*/true);
    for (at::Tensor& gradient : result.gradients) {
      if (gradient.defined()) gradient = flatten_weight(gradient);
    }
    return result;
  }
};

Learner::Learner(const Model& start, const Dataset& data, const LearnerOptions& options)
    : state_(std::make_unique<State>(start, &data, options)) {
  const int cores = options.device == Device::kCpu ? thread_limit() : 1;
  at::set_num_threads(std::max(cores / state_->recipe.shards, 1));
  for (const Graph* graph : start.graphs()) {
    for (const Node& node : graph->nodes) state_->learn(node);
  }
}

Learner::~Learner() = default;

LossValues Learner::step(int number, double progress) {
  State& state = *state_;
  const Step step{number, progress};
  state.order_ahead(step);
  const std::vector<Batch> batches = state.batches.take(step);
  std::vector<ShardResult> shards(batches.size());
  state.for_each(shards.size(),
                 [&](std::size_t i) { shards[i] = state.run_shard(step, batches[i], i == 0); });
  ShardResult sum = add_up(shards);
  const at::Tensor norm = clip_gradients(sum.gradients, state.recipe.max_gradient_norm);
  const auto updates = state.optimizer.step(
      number, state.options.pace * state.recipe.rate_factor(step), sum.gradients);
  state.for_each(updates.size(), [&](std::size_t i) { updates[i](); });
  // The average reaches back over about the last twentieth of the steps so far.
  if (state.recipe.averaged)
    at::_foreach_lerp_(values_of(state.average), values_of(state.weights), 20.0 / (19 + number));

  // A gradient that is not finite spoils the losses too. Here alone does a step wait for a GPU.
  const at::Tensor values = (sum.losses + 0 * norm).to(at::kCPU, at::kDouble);
  LossValues losses;
  std::copy_n(values.const_data_ptr<double>(), losses.size(), losses.begin());
  if (!cv::checkRange(losses)) throw Error("the loss is not finite at step {}", number);
  return losses;
}

Model Learner::model() const {
  const State& state = *state_;
  const TorchWeights& weights = state.recipe.averaged ? state.average : state.weights;
  // A node's range is the mean of its peaks in a few batches.
  const std::int64_t parts = state.device.is_cuda() ? 12 : 1;
  std::array<Ranges, kCalibrationBatches> peaks;
  state.for_each(peaks.size(), [&](std::size_t i) {
    const at::NoGradGuard no_gradients;
    const auto observe = [&](const Node& node, const at::Tensor& value) {
      float& peak = peaks.at(i)[node.name];
      peak = std::max(peak, typical_peak(value, parts));
    };
    constexpr int kLateStep = 1'000'000;
    state.batches.draw({kLateStep + static_cast<int>(i), 1}, 0)(weights, {.observe = observe});
  });
  Model model = state.start;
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
