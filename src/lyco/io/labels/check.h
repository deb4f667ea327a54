#pragma once

#include <vector>

#include "lyco/io/labels/labels.h"

namespace lyco {

/// All that is wrong with `labels`: what reading them found, images that are missing, damaged or of
/// another size, objects labelled twice, and class names that look like slips of the keyboard.
std::vector<Finding> check_labels(const Labels& labels);

}  // namespace lyco
