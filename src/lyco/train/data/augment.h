#pragma once

#include "lyco/core/random.h"
#include "lyco/train/data/dataset.h"

namespace lyco {

/// One training picture of `side` pixels: a mosaic of random views, with fruit pasted, recoloured
/// and hidden, with distractors, and lit at random. `variety`, from 0 to 1, scales how often it
/// departs far from the photos.
Example draw_crop(const Dataset& data, int side, double variety, Random& random);

}  // namespace lyco
