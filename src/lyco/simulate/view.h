#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/core/mask.h"
#include "lyco/simulate/drive.h"
#include "lyco/simulate/lens.h"

// What a camera has before it, ahead of any light or sensor.

namespace lyco::sim {

/// A part in camera axes.
struct PlacedPart {
  const Part* part = nullptr;
  cv::Matx33f axes;
  cv::Vec3f origin_mm;
};

/// A triangle in the image.
struct Facet {
  int part = 0;      ///< Into the view's parts.
  int triangle = 0;  ///< Into its mesh's.
  std::array<cv::Point2f, 3> corners;
};

/// What shows of one fruit.
struct TrueMask {
  int fruit = 0;  ///< Its id.
  Mask mask;
  /// The mask's share of the fruit's whole silhouette, which the image's edge may cut too.
  double share = 0;
};

struct View {
  Intrinsics intrinsics;
  std::vector<PlacedPart> parts;
  std::vector<Facet> facets;
  cv::Mat_<int> facet_at;       ///< -1 where there is nothing.
  cv::Mat_<float> nearness;     ///< One over the depth in millimetres; 0 where there is nothing.
  std::vector<TrueMask> masks;  ///< Of the fruit of both faces; none is empty.
  cv::Affine3f row_from_camera;
};

/// A rolling shutter takes `readout_s` from the image's top to its bottom, and is half way down at
/// the exposure's time.
View look(const Greenhouse& greenhouse, const Lens& lens, const Exposure& exposure,
          double readout_s = 0);

/// How fast a still point moves in the axes of a camera that does not keep still, in mm/s.
inline cv::Vec3d drift_of(const cv::Vec3d& point_mm, const Exposure& exposure) {
  return point_mm.cross(exposure.radians_per_s) - exposure.mm_per_s;
}

/// The view's nearness at half size, which is all that shadows and depth need.
cv::Mat_<float> coarse_nearness(const View& view);

/// 255 where a point beside the camera, such as a lamp, cannot see what the camera sees. From there
/// each pixel moves by `parallax` times its nearness.
cv::Mat hidden_from(const cv::Mat_<float>& nearness, cv::Point2d parallax);

}  // namespace lyco::sim
