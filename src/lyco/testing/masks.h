#pragma once

#include <string>
#include <vector>

#include "lyco/io/labels/coco_writer.h"
#include "lyco/testing/support.h"

namespace lyco {

/// Writes a file for `--detections`, in which each of these images has the scene's true masks.
inline void put_masks_of(const Scene& scene, const std::vector<std::string>& names,
                         const fs::path& file) {
  CocoWriter writer(file, file.parent_path(), {"green", "ripe"}, {}, std::nullopt);
  for (LabelledImage labels = scene.labels; const std::string& name : names) {
    labels.name = name;
    writer.add(labels);
  }
  writer.commit();
}

}  // namespace lyco
