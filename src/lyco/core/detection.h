#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>

#include "lyco/core/mask.h"

namespace lyco {

struct FruitClass {
  std::string name;
  bool ripe = false;

  bool operator==(const FruitClass&) const = default;
};

/// The whole fruit as it would show with nothing in front of it, fitted to its free outline.
struct Disc {
  cv::Point2d centre;  ///< Where the fruit's centre projects; it may lie outside the image.
  /// That of the sphere with the fruit's volume. With intrinsics it is free of perspective: focal
  /// length x radius / depth of the centre.
  double radius_px = 0;
  /// The share of the circle, from 0 to 1, along which the fruit's own edge was seen.
  double free_share = 0;
  /// The standard error of the radius as a share of it, and about that of the centre too: 0.02 for
  /// a fruit in full view, and 0.2 or more for a sliver. Weigh views by its inverse square.
  double relative_error = 1;
};

struct Sphere {
  cv::Point3d centre_mm;  ///< In camera axes.
  double diameter_mm = 0;
};

/// One fruit seen in one image. A detector gives the first three, and grading and measuring add the
/// rest.
struct Detection {
  Mask mask;            ///< At the image's full size.
  double score = 0;     ///< From 0 to 1, to five decimals.
  int class_index = 0;  ///< Into the model's classes.

  /// The share of the mask that is red by the paper's colour rule; unknown in a grey image.
  std::optional<float> red_fraction;
  std::optional<bool> ripe;
  std::optional<float> hue_deg;  ///< Of its skin, in CIELAB: about 115 when green, and 40 when red.

  Disc disc;  ///< Needs neither depth nor intrinsics.
  /// The median over the visible surface. Needs metric depth with a reading on the fruit.
  std::optional<double> depth_mm;
  std::optional<Sphere> sphere;    ///< Needs `depth_mm` and intrinsics.
  std::optional<bool> foreground;  ///< See `is_foreground`.

  bool rejected() const { return foreground == false; }
};

}  // namespace lyco
