#pragma once

#include <string>
#include <vector>

#include "lyco/train/start.h"

namespace lyco {

/// What a run starts from. All labels have the model's classes.
struct Setup {
  std::vector<Labels> train;
  std::optional<Labels> val;
  Start start;
  std::string fingerprint;  ///< Changes with anything that changes the run's result.
};

Setup set_up(TrainOptions options, Progress& progress);

}  // namespace lyco
