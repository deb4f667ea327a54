#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

#include "lyco/core/mask.h"

namespace lyco {

/// The share of the mask's pixels whose red chromaticity is above 1.4 times their green.
float red_fraction(const cv::Mat& image, const Mask& mask);

/// The paper's rule: most of the fruit is red.
inline bool ripe_by_colour(float red_fraction) { return red_fraction > 0.5F; }

/// True where no pixel has colour, so that the colour rule can say nothing.
bool is_grey(const cv::Mat& image);

/// Whether a class's name says that its fruit are ripe: `ripe`, `fully_ripened`, `redfruit`,
/// `Red tomato` and the like, but not `unripe` or `semi-ripe`.
bool names_ripe_fruit(std::string_view class_name);

}  // namespace lyco
