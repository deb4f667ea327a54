#pragma once

#include <span>

#include "lyco/detect/segmenter.h"

// A large photo can hold fruit that are too small for the network once the whole of it is scaled
// down. Closer looks find them, each at twice the scale of the last, tile by tile.

namespace lyco {

/// In the network's pixels. A closer look adds no larger fruit, and tiles overlap by more, so each
/// of its fruit is whole in some tile.
inline constexpr int kLargestTiledFruit = 128;

/// A fruit with a lower score confirms no other.
inline constexpr double kLeastConfirmingScore = 0.1;

/// The largest scale worth a look. A photo that was shrunk for sending is magnified past its
/// pixels.
double closest_scale(cv::Size image_size);

/// Tiles of one size that cover an image which the network sees at `scale`.
std::vector<cv::Rect> plan_tiles(cv::Size image_size, double scale);

/// Whether a look at all of `image` at `scale` is worth its time, and the false fruit that it
/// brings. `sure` are the fruit that looks down to `last_scale` have found. Every photo has a few
/// far fruit, so those are no reason: many of `sure` must be small, or a sample of the look must
/// add many.
bool calls_for_closer_look(Segmenter& segmenter, const cv::Mat& image, double last_scale,
                           double scale, std::span<const Detection> sure);

/// The small fruit in `tiles` of `image` at `scale`, without those that a tile cuts, and without
/// spots on the large ones among `known`. One that lies in two tiles comes twice.
std::vector<Detection> look_closer(Segmenter& segmenter, const cv::Mat& image,
                                   const std::vector<cv::Rect>& tiles, double scale,
                                   double min_score, std::span<const Detection> known);

/// Raises the score of each small fruit of `closer`, seen at `scale`, that `earlier` has too. One
/// look is never sure of so small a fruit, but a false one seldom holds up at two scales.
void confirm(std::span<Detection> closer, double scale, std::span<const Detection> earlier);

/// A pixel shows one fruit, so a mask that mostly shares its pixels with another shows that fruit
/// again.
inline bool repeats(const Detection& fruit, const Detection& other) {
  return 2 * intersection_area(fruit.mask, other.mask) > fruit.mask.area();
}

}  // namespace lyco
