#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/io/labels/reader.h"
#include "lyco/io/labels/yolo_reader.h"

// The YAML file that describes a YOLO set, read as Ultralytics' check_det_dataset reads it.

namespace lyco {

struct YoloSet {
  fs::path file;
  YoloClasses classes;
  std::string path;                                   ///< The set's folder, as the file gives it.
  std::map<Subset, std::vector<std::string>> splits;  ///< Folders of images, or lists of them.
};

bool is_yaml(const fs::path& file);
YoloSet read_yolo_set(const fs::path& file);

enum class Needed : std::uint8_t { kClasses, kSplitsToo };

/// The YAML file directly in `folder` that describes a set. Of several it is the one named after
/// the folder; without that, it is an Error if they differ in what is needed.
std::optional<YoloSet> yolo_set_in(const fs::path& folder, Needed needed);

/// The folder in which the set's splits lie, if they can be found.
std::optional<fs::path> root_of(const YoloSet& set);

/// The splits that have label files.
std::vector<Subset> labelled_splits(const YoloSet& set, const ReadOptions& options);

/// The splits that `options` ask for.
Labels read_splits(const YoloSet& set, const ReadOptions& options);

}  // namespace lyco
