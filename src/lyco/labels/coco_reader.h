#pragma once

#include "lyco/formats/json_reader.h"
#include "lyco/labels/labels.h"

namespace lyco {

/// Fills `labels`, whose source and image folders are set, from a whole COCO file.
void read_coco(JsonValue root, Labels& labels);

/// Fills `found`, whose source is set, from a plain results list, which takes its images and
/// classes from `truth` by their ids.
void read_coco_results(JsonValue list, const Labels& truth, Labels& found);

}  // namespace lyco
