#pragma once

#include "lyco/core/random.h"
#include "lyco/train/dataset.h"

namespace lyco {

/// One training picture: a random crop, at times with the fruit of another pasted over it, and lit
/// at random.
Example draw_crop(const Dataset& data, int side, Random& random);

/// A square of `side` pixels from `example`, most often near a fruit: scaled, turned and mirrored
/// at random. Its targets' boxes are those of what is left in view.
Example random_crop(const Example& example, int side, Random& random);

/// `example` unchanged, but with its targets on whole pixels as a crop has them.
Example whole_image(const Example& example);

/// Lays `fruit`, a target of the crop `donor`, over the same place of `crop`, whose targets lose
/// what it hides.
void paste_fruit(const Example& donor, const Target& fruit, Example& crop);

/// The target's coverage from 0 to 1, as f32, on a grid of `cells` by `cells` over `window`.
cv::Mat coverage_in_window(const Target& target, const Box& window, int cells);

}  // namespace lyco
