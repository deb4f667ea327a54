#pragma once

#include "lyco/io/json_reader.h"
#include "lyco/io/labels/reader.h"
#include "lyco/io/labels/yolo_set.h"

// Works out which format a file or folder is in, and where its images lie.

namespace lyco {

/// Errors give the cause alone; the caller names the source.
Labels inspect_source(const fs::path& source, const ReadOptions& options);
Labels inspect_coco(JsonValue root, const fs::path& file, const ReadOptions& options);
/// A folder of label files that hold predictions for the images of `truth`.
Labels inspect_predictions(const fs::path& source, const Labels& truth);

/// The set with splits that `source` is: its YAML file, or the folder of that.
std::optional<YoloSet> yolo_set_at(const fs::path& source);

}  // namespace lyco
