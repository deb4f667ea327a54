#pragma once

#include "lyco/io/json_reader.h"
#include "lyco/io/labels/labels.h"

namespace lyco {

/// A plain results list, which takes its images and classes from `truth`: by their names where it
/// gives names, since each tool counts ids in its own way, and otherwise by their ids.
Labels read_coco_results(JsonValue list, const fs::path& source, const Labels& truth);

}  // namespace lyco
