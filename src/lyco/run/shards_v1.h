#pragma once

#include <map>
#include <string>

#include "lyco/io/json.h"
#include "lyco/io/labels/labels.h"

// Shards of format 1, which release 0.1.0 wrote.

namespace lyco {

/// Gives the run.json of such a shard the `detector`, the `classes` and the `job` of today's.
void upgrade_shard_record(Json& run);

/// Adds the detections of the shard's frames. False if its file is missing or damaged.
bool read_v1_detections(const fs::path& folder, const Json& run,
                        std::map<std::string, LabelledImage>& by_name);

}  // namespace lyco
