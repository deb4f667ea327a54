#pragma once

#include "lyco/core/random.h"
#include "lyco/train/dataset.h"

namespace lyco {

/// A square of `side` pixels from `example`, most often near a fruit: scaled, turned, mirrored and
/// lit at random. Its targets' boxes are those of what is left in view.
Example random_crop(const Example& example, int side, Random& random);

/// The target's coverage from 0 to 1, as f32, on a grid of `cells` by `cells` over `window`.
cv::Mat coverage_in_window(const Target& target, const Box& window, int cells);

}  // namespace lyco
