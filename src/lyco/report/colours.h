#pragma once

#include <opencv2/core/matx.hpp>
#include <string>
#include <vector>

#include "lyco/core/detection.h"

// What each colour means, in every overlay and page. Those that show together stay apart with each
// kind of colour blindness.

namespace lyco {

/// RGB.
namespace colour {
inline const cv::Vec3b kRipe{240, 70, 30};
inline const cv::Vec3b kUnripe{0, 190, 170};
inline const cv::Vec3b kTurning{255, 205, 40};  ///< A class between green and ripe.
inline const cv::Vec3b kFruit{255, 255, 255};   ///< A fruit, of no stated ripeness.
inline const cv::Vec3b kMissed{255, 110, 190};
inline const cv::Vec3b kFalse{100, 80, 255};  ///< It was found, but is no fruit that counts.
}  // namespace colour

cv::Vec3b ripeness_colour(std::optional<bool> ripe);

/// One for each class, as CSS. A class whose name tells its ripeness has that colour, or a darker
/// one if an earlier class took it. The others have colours that mean nothing.
std::vector<std::string> class_colours(const std::vector<FruitClass>& classes);

std::string css_colour(const cv::Vec3b& rgb);

/// The CSS rule that gives pages `--ripe`, `--unripe` and the others.
std::string colour_variables();

}  // namespace lyco
