#pragma once

#include <functional>
#include <limits>

#include "lyco/engine/precision.h"
#include "lyco/train/maskrcnn/sample.h"
#include "lyco/train/optimizer.h"

namespace lyco {

/// Where a run stands.
struct Step {
  int number = 0;       ///< Counted from 1.
  double progress = 0;  ///< From 0 to 1.
};

/// How a model is trained: on what pictures, by which rules, and at what rates.
struct Recipe {
  /// A step's batch is this many shards, which run side by side: for small layers that is quicker
  /// than splitting each layer among the cores.
  int shards = 1;
  /// The images of one shard, all of one size.
  std::function<std::vector<Example>(const Dataset&, Step, Random&)> draw;
  SampleSizes sample_sizes;  ///< For Mask R-CNN.
  /// For the weight of `node` whose name has this ending, at the peak of the schedule.
  std::function<Update(const Node& node, std::string_view ending)> update;
  std::function<double(Step)> rate_factor;
  /// The progress up to which batch norm goes by the batch, and not by its running statistics.
  double batch_norm_until = 0;
  double max_gradient_norm = std::numeric_limits<double>::infinity();
  bool averaged = false;  ///< The result is a running average of the weights.
};

/// lyco's own, which gets the most from the device's time. Fine-tuning takes smaller steps, and
/// holds to the starting weights the more firmly the fewer images `data` has.
Recipe quick_recipe(const Model& model, const Dataset& data, bool fine_tuning, Device device);

/// That of Afonso et al. 2020, with Detectron's schedule. `model` is a Mask R-CNN.
Recipe paper_recipe(const Model& model, std::uint64_t seed);

}  // namespace lyco
