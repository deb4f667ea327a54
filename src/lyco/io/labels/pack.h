#pragma once

#include "lyco/io/labels/labels.h"

namespace lyco {

/// Writes a folder that can be copied anywhere and trained on: `annotations.json`, and the images
/// with a long side of at most `size`. `folder` must be new or empty.
void pack_labels(Labels labels, int size, const fs::path& folder);

}  // namespace lyco
