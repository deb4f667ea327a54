#pragma once

#include "lyco/cli/program.h"
#include "lyco/engine/precision.h"

namespace lyco {

struct DetectorOptions;
struct FinderOptions;
struct Shard;

void add_device_option(CLI::App& command, Device& device);
void add_shard_option(CLI::App& command, std::optional<Shard>& shard);
void add_detector_options(CLI::App& command, DetectorOptions& options);
/// Those, with `--model` and `--detections`.
void add_finder_options(CLI::App& command, FinderOptions& options);

}  // namespace lyco
