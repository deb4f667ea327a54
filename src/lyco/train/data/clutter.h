#pragma once

#include "lyco/core/random.h"
#include "lyco/train/data/dataset.h"

// Drawn things that are no fruit. `texture` is a picture without fruit that fills some of them.

namespace lyco {

/// Draws a leaf, a stem, a calyx or a spray of real foliage over `place`, which is a fruit's box or
/// a box like one.
void draw_foliage(Example& crop, const Box& place, const cv::Mat& texture, Random& random);

/// Draws one of what is taken for fruit in other places: a hole, a lamp, a flower, a printed shape.
void draw_distractor(Example& crop, const cv::Mat& texture, Random& random);

/// A picture of overlapping shapes, which stands in for the world outside a greenhouse.
Example draw_collage(cv::Size size, const cv::Mat& texture, Random& random);

}  // namespace lyco
