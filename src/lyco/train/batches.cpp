#include "lyco/train/batches.h"

#include <tbb/task_arena.h>

#include "lyco/net/architectures.h"
#include "lyco/train/dense/loss.h"
#include "lyco/train/maskrcnn/loss.h"

namespace lyco {

BatchQueue::BatchQueue(const Model& model, const Dataset& data, const Recipe& recipe,
                       std::uint64_t seed, at::Device device)
    : model_(&model), data_(&data), recipe_(&recipe), seed_(seed), device_(device) {}

BatchQueue::~BatchQueue() {
  for (auto& [number, order] : orders_) {
    order.work.cancel();
    try {
      order.work.wait();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody wants that batch.
    }
  }
}

void BatchQueue::order(Step step) {
  const auto [place, is_new] = orders_.try_emplace(step.number);
  if (!is_new) return;
  Order& order = place->second;
  order.batches.resize(recipe_->shards);
  for (std::size_t shard = 0; shard < order.batches.size(); ++shard) {
    order.work.run([this, &order, step, shard] {
      // A thread that waits for this batch's crops must not take up a later batch meanwhile.
      tbb::this_task_arena::isolate([&] { order.batches[shard] = draw(step, shard); });
    });
  }
}

std::vector<Batch> BatchQueue::take(Step step) {
  order(step);
  const auto taken = orders_.extract(step.number);
  taken.mapped().work.wait();
  return std::move(taken.mapped().batches);
}

Batch BatchQueue::draw(Step step, std::uint64_t shard) const {
  Random random{seed_, static_cast<std::uint64_t>(step.number), shard};
  std::vector<Example> images = recipe_->draw(*data_, step, random);
  if (head_of(*model_) == Head::kDense)
    return std::bind_front(&DenseBatch::losses, DenseBatch(*model_, images, device_, random));
  const SampleSizes sizes = recipe_->sample_sizes;
  RcnnBatch batch(std::move(images), sizes, device_, random);
  return [model = model_, batch = std::move(batch), sizes, random](const TorchWeights& weights,
                                                                   const ForwardOptions& options) {
    Random regions = random;
    const RcnnPass pass(*model, weights, batch, options);
    return pass.losses(pass.draw_samples(sizes, regions)).stacked();
  };
}

}  // namespace lyco
