#pragma once

#include "lyco/core/progress.h"
#include "lyco/io/labels/labels.h"

// The one way in for labels: a COCO file, or a labelme, YOLO or Pascal VOC folder.

namespace lyco {

inline constexpr const char* kDetectionsName = "detections.json";

struct ReadOptions {
  fs::path image_folder;        ///< Where the images are, if not beside the labels.
  bool crowd_as_fruit = false;  ///< For CVAT's exports, which mark every brush mask as a crowd.
};

/// Reads all that can be read, and lists the rest in `findings`.
Labels inspect_labels(const fs::path& source, const ReadOptions& options);

/// Throws the first fault, and passes the warnings to `progress`.
Labels read_labels(const fs::path& source, const ReadOptions& options, Progress& progress);

struct TruthAndPredictions {
  Labels truth;
  Labels found;
};

/// Reads both as `read_labels` does. `predictions` may also be the output folder of `lyco detect`,
/// or a plain COCO results list that refers to `truth`.
TruthAndPredictions read_with_predictions(const fs::path& truth, fs::path predictions,
                                          const ReadOptions& options, Progress& progress);

}  // namespace lyco
