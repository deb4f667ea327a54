#pragma once

#include "lyco/io/json_reader.h"
#include "lyco/io/labels/labels.h"

namespace lyco {

/// Fills `labels`, whose source and image folders are set, from a whole COCO file.
void read_coco(JsonValue root, Labels& labels);

/// A plain results list, which takes its images and classes from `truth` by their ids.
Labels read_coco_results(JsonValue list, const fs::path& source, const Labels& truth);

}  // namespace lyco
