#pragma once

#include <vector>

#include "lyco/core/path.h"
#include "lyco/core/progress.h"
#include "lyco/pipeline/totals.h"

namespace lyco {

class Shards;

/// Finds the fruit in images, folders of them, videos and recordings, on all cores, and writes the
/// tables, masks and report into `out`. An image that cannot be read is marked as failed, and the
/// rest are done. After a kill, the same call resumes.
Totals detect(const std::vector<fs::path>& inputs, const fs::path& out,
              const DetectOptions& options, const DetectorOptions& detector, Progress& progress);

/// Writes what `detect` would have written in one run.
Totals merge_detections(const Shards& shards, const fs::path& out, bool overwrite,
                        Progress& progress);

}  // namespace lyco
