#pragma once

#include <optional>

#include "lyco/core/path.h"
#include "lyco/core/progress.h"
#include "lyco/pipeline/survey.h"

namespace lyco {

class Shards;

/// Counts each fruit of `run` once, and writes the tables and the report into `out`. A frame that
/// cannot be read is marked as failed, and lowers the coverage. A shard only analyses its frames,
/// so its result has nothing but totals; counting waits for `merge_survey`.
SurveyResult survey(const fs::path& run, const fs::path& out, const SurveyOptions& options,
                    const DetectorOptions& detector, Progress& progress);

/// Writes what `survey` would have written in one run. It reads the run's tables and the layout
/// again, and the few pictures that the report shows.
SurveyResult merge_survey(const Shards& shards, const fs::path& out, bool overwrite,
                          Progress& progress);

}  // namespace lyco
