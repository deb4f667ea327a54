#pragma once

#include "lyco/core/error.h"
#include "lyco/core/path.h"

// What `lyco review` keeps in an output folder, which other commands know of too.

namespace lyco {

inline constexpr const char* kReviewName = "review";
inline constexpr const char* kEditLogName = "review/edits.jsonl";
/// COCO labels of the pictures that were checked.
inline constexpr const char* kCheckedLabelsName = "review/checked.json";
/// The models that were taught there, and their results.
inline constexpr const char* kTaughtName = "taught";

/// For the output folder of `detect` or `survey`, its checked pictures. Any other path stays.
inline fs::path labels_to_learn(const fs::path& source) {
  if (fs::exists(source / kCheckedLabelsName)) return source / kCheckedLabelsName;
  if (!fs::exists(source / "images.csv") || !fs::exists(source / "run.json")) return source;
  throw Error("{0}: no picture was checked there; do that with `lyco review {0}`", source.string());
}

}  // namespace lyco
