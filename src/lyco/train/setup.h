#pragma once

#include <string>
#include <vector>

#include "lyco/net/model.h"
#include "lyco/train/options.h"

namespace lyco {

/// What a run starts from. All labels have the model's classes.
struct Setup {
  std::vector<Labels> train;
  Labels val;
  Model start;
  std::string origin;  ///< In words: where the starting weights come from.
  bool fine_tuning = false;
  std::string fingerprint;  ///< Changes with anything that changes the run's result.
};

Setup set_up(const TrainOptions& options, Progress& progress);

}  // namespace lyco
