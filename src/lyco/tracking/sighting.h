#pragma once

#include <optional>

#include "lyco/core/detection.h"
#include "lyco/core/image.h"
#include "lyco/measure/measurement.h"

namespace lyco {

/// One fruit in one image. A night's sightings are all kept, so they hold no masks.
struct Sighting {
  cv::Rect box;
  cv::Point2f centre;  ///< These three are its Disc's.
  float radius_px = 0;
  float relative_error = 0.02F;
  /// The relative change of colour or depth across most of its outline. A mask that
  /// outlines nothing has little.
  float contrast = 1;
  std::optional<float> depth_mm;  ///< Of its centre.
  std::optional<float> diameter_mm;
  std::optional<bool> foreground;
  bool is_uneven = false;  ///< Its depths differ by more than a ball's can.
  std::optional<float> red_fraction;
  float score = 1;
  int class_index = 0;
  std::optional<float> hue_deg;
};

/// Depth bleeds from a leaf into the gap beside it, so a far fruit in that gap seems near. The
/// sighting gets depth only if readings well inside the mask bear it out.
Sighting sighting_of(const Detection& fruit, const Pixels& pixels);

}  // namespace lyco
