#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "lyco/io/labels/labels.h"

namespace lyco {

enum class ClassScheme : std::uint8_t {
  kLabels,  ///< As labelled.
  kOne,     ///< All are `tomato`.
  kTwo,     ///< `unripe` and `ripe`, by the paper's colour rule on the image.
};

struct ClassOptions {
  ClassScheme scheme = ClassScheme::kLabels;
  /// Old name to new, applied before the scheme. An empty new name removes the class's objects.
  std::map<std::string, std::string> renames;
};

/// Classes that get the same name are merged.
void rename_classes(Labels& labels, const std::map<std::string, std::string>& renames);
void apply_scheme(Labels& labels, ClassScheme scheme);

/// Refuses the name that `option` gives unless it is one of `classes`.
void require_class(const std::set<std::string>& classes, const std::string& name,
                   std::string_view option);

/// Refuses renames of classes that none of `sets` has, then renames and applies the scheme.
void apply_class_options(const std::vector<Labels*>& sets, const ClassOptions& options);

/// Makes `classes` the list of classes. Objects of any other class are removed.
void use_classes(Labels& labels, std::vector<std::string> classes);
/// Gives every set the classes of all, and returns them.
std::vector<std::string> share_classes(const std::vector<Labels*>& sets);
/// The names that at least one object has.
std::set<std::string> used_classes(const Labels& labels);
/// Removes those of `candidates` that no object has.
void drop_unused_classes(Labels& labels, const std::set<std::string>& candidates);

}  // namespace lyco
