#pragma once

#include <vector>

#include "lyco/sources/inputs.h"

namespace lyco {

/// The files of `lyco detect`, each with its depth image and its camera in `rig`.
std::vector<InputFile> gather_photos(const std::vector<fs::path>& inputs,
                                     const DetectOptions& options, const Rig& rig,
                                     Progress& progress);

}  // namespace lyco
