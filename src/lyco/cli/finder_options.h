#pragma once

#include "lyco/cli/program.h"

namespace lyco {

struct DetectorOptions;
struct FinderOptions;

/// --min-score, --size, --max-detections, --ripe-by and --precision.
void add_detector_options(CLI::App& command, DetectorOptions& options);
/// The same, with --model and --detections.
void add_finder_options(CLI::App& command, FinderOptions& options);

}  // namespace lyco
