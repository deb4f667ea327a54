#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/simulate/view.h"

// The sun and the sky. All is in the axes of the face that is being passed.

namespace lyco::sim {

/// Of unit length. The sun stands behind one who faces a row's right side.
inline const cv::Vec3f kToSun(0.36F, -0.48F, 0.8F);

/// How bright a matt surface is, where 1 shows its own colour, and how much of the sun reaches it.
/// `normal` is on the side that is seen.
struct DayShade {
  float brightness = 0;
  float sunlit = 0;
};
DayShade shade_by_day(const cv::Vec3f& point_mm, const cv::Vec3f& normal);

/// What lies behind the plants, as 8-bit RGBA: the floor, the crop far away, and the sky.
cv::Mat day_backdrop(const View& view, const Lens& lens);

}  // namespace lyco::sim
