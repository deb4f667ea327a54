#pragma once

#include <string>
#include <vector>

#include "lyco/sources/analyzers.h"

namespace lyco {

/// A model in a study.
struct Contender {
  std::string name;
  FrameAnalyzer analyzer;
};

/// Each of `models` is `MODEL` or `NAME=MODEL`. Unless `options` say otherwise, a model of an
/// unripe and a ripe class is taken at its word, and any other's fruit are graded by the colour
/// rule.
std::vector<Contender> load_contenders(const std::vector<std::string>& models,
                                       const DetectorOptions& options, Progress& progress);

}  // namespace lyco
