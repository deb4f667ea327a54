#pragma once

#include <string>
#include <vector>

#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/reader.h"
#include "lyco/study/study.h"

namespace lyco {

/// Whether there are just two classes, of which one is named as ripe.
bool splits_by_ripeness(const std::vector<std::string>& classes);

/// Reads labels and sorts their fruit into unripe and ripe: by class where the classes split by
/// ripeness, and else by the paper's colour rule.
Labels read_two_classes(const fs::path& source, const ReadOptions& options,
                        const std::map<std::string, std::string>& renames, Progress& progress);

/// The whole set, and then each camera that its images name.
std::vector<LabelCount> count_labels(const std::string& set, const Labels& labels);

}  // namespace lyco
