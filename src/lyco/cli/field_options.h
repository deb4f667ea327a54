#pragma once

#include <vector>

#include "lyco/cli/program.h"
#include "lyco/core/field.h"
#include "lyco/core/settings.h"

namespace lyco {

/// Adds an option for each field that has a help. The fields' struct must outlive the command.
void add_options(CLI::App& command, const std::vector<Field>& fields);

/// Those of DetectorOptions, of which `--detections` rules out the model's.
void add_detector_options(CLI::App& command, DetectorOptions& options);

}  // namespace lyco
