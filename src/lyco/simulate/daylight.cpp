#include "lyco/simulate/daylight.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lyco/simulate/noise.h"

namespace lyco::sim {
namespace {

/// Noise of deviation about 1 that changes from one whole coordinate to the next, without end.
float dapple(float x, float y) {
  constexpr int kSide = 64;
  static const cv::Mat_<float> kKnots = [] {
    Random random{0};
    return smooth_noise({kSide, kSide}, 1, random);
  }();
  const int left = cvFloor(x);
  const int top = cvFloor(y);
  const auto along = [&](int row) {
    const float* knots = kKnots[row & (kSide - 1)];
    const float first = knots[left & (kSide - 1)];
    return first + (knots[(left + 1) & (kSide - 1)] - first) * (x - static_cast<float>(left));
  };
  const float upper = along(top);
  return upper + (along(top + 1) - upper) * (y - static_cast<float>(top));
}

/// The share of the sun that gets through the leaves above. It is the same all along a sunbeam.
float sunlit_share(const cv::Vec3f& point_mm) {
  constexpr float kPatchMm = 110;
  const cv::Vec3f on_floor = point_mm - kToSun * (point_mm[2] / kToSun[2]);
  return std::clamp(0.5F + dapple(on_floor[0] / kPatchMm, on_floor[1] / kPatchMm), 0.0F, 1.0F);
}

cv::Vec3f backdrop_colour(const cv::Vec3f& from_mm, const cv::Vec3f& way) {
  const cv::Vec3f haze(176, 198, 160);
  const float bearing = cv::fastAtan2(way[0], way[1]) * 64 / 360;
  const float far = dapple(2 * bearing, 20 * way[2]);
  const cv::Vec3f crop = haze + cv::Vec3f(15, 11, 17) * far;
  if (way[2] >= 0) {
    return crop +
           (cv::Vec3f(238, 246, 255) - crop) * std::clamp(8 * way[2] + far / 2 - 1, 0.F, 1.F);
  }
  const float near = std::clamp(-8 * way[2] - 0.8F, 0.0F, 1.0F);
  if (near == 0) return crop;
  const float sunlit = sunlit_share(from_mm - way * (from_mm[2] / way[2]));
  return crop + (cv::Vec3f(205, 203, 196) * (0.85F + 0.3F * sunlit) - crop) * near;
}

}  // namespace

DayShade shade_by_day(const cv::Vec3f& point_mm, const cv::Vec3f& normal) {
  const float sunlit = sunlit_share(point_mm);
  const float sky = 0.55F + 0.25F * normal[2];
  const float facing = normal.dot(kToSun);
  // A little of the sun shines through leaves and skin. Pixel values go with the root of the light.
  return {std::sqrt(sky + sunlit * std::max(1.1F * facing, -0.2F * facing)), sunlit};
}

cv::Mat day_backdrop(const View& view, const Lens& lens) {
  constexpr int kCoarser = 8;  // It is out of focus.
  const cv::Size size = lens.size();
  cv::Mat_<cv::Vec4b> coarse(size / kCoarser);
  const cv::Matx33f rotation = view.row_from_camera.rotation();
  for (int y = 0; y < coarse.rows; ++y) {
    for (int x = 0; x < coarse.cols; ++x) {
      const cv::Vec3f way = cv::Vec3d(
          lens.ray({(x + 0.5) * size.width / coarse.cols, (y + 0.5) * size.height / coarse.rows}));
      const cv::Vec3f colour =
          backdrop_colour(view.row_from_camera.translation(), rotation * cv::normalize(way));
      coarse(y, x) = cv::Vec4f(colour[0], colour[1], colour[2], 0);
    }
  }
  cv::Mat backdrop;
  cv::resize(coarse, backdrop, size, 0, 0, cv::INTER_LINEAR);
  return backdrop;
}

}  // namespace lyco::sim
