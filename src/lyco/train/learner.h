#pragma once

#include <memory>

#include "lyco/engine/precision.h"
#include "lyco/net/model.h"
#include "lyco/train/data/dataset.h"
#include "lyco/train/history.h"

namespace lyco {

struct LearnerOptions {
  std::uint64_t seed = 0;
  bool fine_tuning = false;  ///< Takes smaller steps.
  bool paper = false;        ///< The paper's recipe in place of lyco's own.
  bool bf16 = false;
  Device device = Device::kCpu;
  double pace = 1;
  /// The run's length, if it is counted in steps. Batches that are drawn ahead then know their
  /// place.
  std::optional<int> steps;
};

/// The weights in training, their running average and the optimiser's state. A step depends only on
/// those, the seed and its number, so a resumed run ends with the same weights.
class Learner {
 public:
  /// `data` outlives the learner.
  Learner(const Model& start, const Dataset& data, const LearnerOptions& options);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  ~Learner();

  /// Takes the step with this number, counted from 1, when `progress` of the run (0 to 1) is done.
  /// Throws if a loss or a gradient is not finite.
  LossValues step(int number, double progress);

  /// The model as it stands, calibrated for int8.
  Model model() const;

  Tensors save() const;
  void restore(const Tensors& saved);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace lyco
