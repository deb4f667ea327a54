#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/io/labels/labels.h"

// The one way in for labels: a COCO or CVAT file, a YOLO set's YAML file, or a labelme, YOLO or
// Pascal VOC folder.

namespace lyco {

inline constexpr const char* kDetectionsName = "detections.json";

/// The splits of a YOLO set.
enum class Subset : std::uint8_t { kAll, kTrain, kVal, kTest };
std::string_view subset_name(Subset subset);

struct ReadOptions {
  fs::path image_folder;               ///< Where the images are, if not beside the labels.
  bool crowd_as_fruit = false;         ///< For tools that mark every mask as a crowd.
  std::optional<Subset> subset;        ///< Labels that lack it are refused.
  Subset usual_subset = Subset::kAll;  ///< Without `subset`, of labels that have several.
};

/// The splits that have labels. None unless a YAML file describes `source`.
std::vector<Subset> subsets_of(const fs::path& source, const ReadOptions& options);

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
