#pragma once

#include "lyco/core/progress.h"
#include "lyco/io/labels/labels.h"

namespace lyco {

void write_labelme(const Labels& labels, const OutputTree& folder, Progress& progress);
void write_yolo(const Labels& labels, const OutputTree& folder, Progress& progress);

/// An image's name without what would lead out of a folder, and without `reserved_folder`: YOLO's
/// tools find a label file by replacing the last `images` in a path.
fs::path name_inside(const std::string& name, const fs::path& reserved_folder = {});

}  // namespace lyco
