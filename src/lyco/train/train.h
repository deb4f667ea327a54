#pragma once

#include "lyco/train/history.h"
#include "lyco/train/options.h"

namespace lyco {

struct TrainResult {
  fs::path model;
  fs::path report;
  std::string counts;             ///< How well it counts the validation images, in words.
  std::optional<Metrics> before;  ///< Of the model that was fine-tuned, unless it made the labels.
  std::optional<Metrics> after;   ///< Where there is a validation set.
};

/// Trains a model into `options.out`, resuming the same run if it was left unfinished there.
TrainResult train(const TrainOptions& options, Progress& progress);

}  // namespace lyco
