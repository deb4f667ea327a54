#pragma once

#include <string>
#include <vector>

#include "lyco/trial/placing.h"

namespace lyco {

/// Gives each plot a part on every filmed face that shows both its markers. A marker's `row` is its
/// video. x runs to the camera's right, so videos that have the markers in the same order show the
/// same face, which counts once. A plot that lacks a face, or whose place is not certain, gets a
/// `problem`.
Placing place_between_markers(Layout layout, const CountedRows& counted,
                              std::vector<std::string>& warnings);

}  // namespace lyco
