#pragma once

#include <functional>

#include "lyco/net/model.h"
#include "lyco/train/options.h"

namespace lyco {

/// The model that a run starts from.
struct Start {
  Model model;
  std::string origin;        ///< In words: where its weights come from.
  bool fine_tuning = false;  ///< It already finds and outlines objects.
};

/// Given the classes that the starting weights know, returns those of the run.
using ClassChoice = std::function<std::vector<FruitClass>(const std::vector<FruitClass>&)>;

/// Follows `options.architecture`, `options.init` and `options.size`.
Start make_start(const TrainOptions& options, const ClassChoice& choose_classes,
                 Progress& progress);

}  // namespace lyco
