#pragma once

#include <tbb/task_group.h>

#include <functional>
#include <map>
#include <memory>

#include "lyco/train/recipe.h"

namespace lyco {

/// The images of a shard with their targets: given weights, it returns the losses in the order of
/// kLossNames.
using Batch = std::function<at::Tensor(const TorchWeights&, const ForwardOptions&)>;

/// Draws the batches of the coming steps on the idle cores. A batch depends only on the seed, its
/// step and its shard. All arguments outlive it.
class BatchQueue {
 public:
  BatchQueue(const Model& model, const Dataset& data, const Recipe& recipe, std::uint64_t seed,
             at::Device device);
  BatchQueue(const BatchQueue&) = delete;
  BatchQueue& operator=(const BatchQueue&) = delete;
  ~BatchQueue();

  /// Starts on a step's batches, unless it has.
  void order(Step step);
  /// One batch for each shard.
  std::vector<Batch> take(Step step);
  /// Draws one batch at once.
  Batch draw(Step step, std::uint64_t shard) const;

 private:
  struct Order {
    tbb::task_group work;
    std::vector<Batch> batches;
  };

  const Model* model_;
  const Dataset* data_;
  const Recipe* recipe_;
  std::uint64_t seed_;
  at::Device device_;
  std::map<int, Order> orders_;
};

}  // namespace lyco
