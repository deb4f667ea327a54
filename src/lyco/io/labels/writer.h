#pragma once

#include <cstdint>

#include "lyco/core/progress.h"
#include "lyco/io/labels/labels.h"

namespace lyco {

enum class LabelFormat : std::uint8_t { kCoco, kLabelme, kYolo };

/// Writes a COCO file, or a labelme or YOLO folder with copies of the images, and warns of what the
/// format cannot hold. `path` must be new or an empty folder, and appears whole or not at all.
void write_labels(const Labels& labels, LabelFormat format, const fs::path& path,
                  Progress& progress);

/// Refuses a path where `write_labels` would replace something.
void require_vacant(const fs::path& path);

}  // namespace lyco
