#pragma once

#include "lyco/core/random.h"
#include "lyco/train/data/dataset.h"

// Cuts examples from photos, and moves their targets with the pixels.

namespace lyco {

/// A part of `photo`, magnified `zoom` times, and stretched, turned and mirrored at random. It lies
/// near a fruit if `near_fruit`. Its targets' boxes are those of what is left in view.
Example random_view(const Photo& photo, cv::Size size, double zoom, bool near_fruit,
                    Random& random);

/// All of `photo` at the network's scale, with its targets on whole pixels as a view has them.
Example whole_image(const Photo& photo);

/// Shrinks a view's target to what it still covers. Returns whether that is enough to learn from.
bool trim_to_visible(Target& target);

/// The target's coverage from 0 to 1, as f32, on a grid of `cells` by `cells` over `window`.
cv::Mat coverage_in_window(const Target& target, const Box& window, int cells);

}  // namespace lyco
