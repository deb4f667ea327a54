#pragma once

#include <vector>

#include "lyco/core/table.h"
#include "lyco/pipeline/totals.h"

namespace lyco {

/// images.csv
Table image_table(const std::vector<ImageCounts>& images);

/// One frame's part of detections.csv, without the two columns that number its lines.
Table detection_table(const std::vector<Detection>& detections,
                      const std::vector<FruitClass>& classes);

/// Each fruit's centre, in the camera's axes.
Table centre_table(const std::vector<Detection>& detections);

}  // namespace lyco
