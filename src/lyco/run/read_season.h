#pragma once

#include <vector>

#include "lyco/core/path.h"
#include "lyco/core/progress.h"
#include "lyco/trial/season/season.h"

namespace lyco {

/// Each input is a survey's output folder, its plots.csv, or a folder of such folders.
Season read_season(const std::vector<fs::path>& inputs, Progress& progress);

}  // namespace lyco
