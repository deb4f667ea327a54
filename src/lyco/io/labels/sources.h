#pragma once

#include "lyco/io/json_reader.h"
#include "lyco/io/labels/reader.h"

// Works out which format a file or folder is in, and where its images lie.

namespace lyco {

/// Errors give the cause alone; the caller names the source.
Labels inspect_source(const fs::path& source, const ReadOptions& options);
Labels inspect_coco(JsonValue root, const fs::path& file, const ReadOptions& options);

}  // namespace lyco
