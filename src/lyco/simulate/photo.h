#pragma once

#include "lyco/simulate/view.h"

namespace lyco::sim {

struct Light {
  bool day = false;      ///< Sun and sky. Else it is night, with a flash just above the lens.
  cv::Point2d smear_px;  ///< How far the image moves while the shutter is open.
};

/// The view through `lens`, as 8-bit RGB with a sensor's noise.
cv::Mat photograph(const View& view, const Lens& lens, const Light& light, Random& random);

}  // namespace lyco::sim
