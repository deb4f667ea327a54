#pragma once

#include "lyco/train/data/dataset.h"

// Lays things over a crop, whose targets lose what those hide.

namespace lyco {

/// `opacity` runs from 0 to 255 over `pixels`, whose top left goes to `origin`. What falls outside
/// the crop is left out.
void cover(Example& crop, const cv::Mat& pixels, const cv::Mat& opacity, cv::Point origin);

/// Lays `fruit`, a target of `donor`, into `crop` where it lies after a move by `offset`, which
/// keeps it inside.
void paste_fruit(const Example& donor, const Target& fruit, cv::Point offset, Example& crop);

/// Gives `fruit`, a target in `image`, the mean colour `rgb`. Its shading and its gloss stay.
void recolour_fruit(cv::Mat& image, const Target& fruit, const cv::Vec3d& rgb);

}  // namespace lyco
