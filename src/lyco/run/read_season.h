#pragma once

#include <vector>

#include "lyco/core/path.h"
#include "lyco/core/progress.h"
#include "lyco/trial/season/season.h"

namespace lyco {

/// Each input is a survey's output folder, its plots.csv, or a folder with such folders below it.
/// With `sizes` it reads every survey's fruit too.
Season read_season(const std::vector<fs::path>& inputs, Progress& progress, bool sizes = false);

}  // namespace lyco
