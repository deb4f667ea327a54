#pragma once

#include "lyco/detect/finder.h"

namespace lyco {

inline constexpr const char* kClassicalName = "classical";

/// The paper's baseline, which has no network: colour spaces, a watershed, and circle fits. Its one
/// class is `tomato`, so ripeness is by the colour rule.
Finder classical_finder(const DetectorOptions& options);

}  // namespace lyco
