#include "lyco/measure/depth_filter.h"

#include <opencv2/imgproc.hpp>
#include <vector>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"

namespace lyco {
namespace {

template <typename Value>
std::optional<double> median_of_readings(const cv::Mat& depth, const Mask& mask) {
  std::vector<Value> readings(mask.area() + 1);
  std::size_t count = 0;
  mask.for_each_stretch([&](int x, int top, int bottom) {
    for (int y = top; y < bottom; ++y) {
      readings[count] = depth.at<Value>(y, x);
      count += readings[count] > 0 ? 1 : 0;
    }
  });
  readings.resize(count);
  return median(std::move(readings));
}

/// How far the mask's middle, at this depth, lies from the camera, level and square to the rail.
double distance_across_mm(const Mask& mask, double depth_mm, const Camera& camera) {
  const std::optional<Intrinsics> lens = lens_of(camera);
  const cv::Point3d point = lens ? lens->back_project(Box::of(mask.bounds()).centre(), depth_mm)
                                 : cv::Point3d(0, 0, depth_mm);
  return std::abs((trolley_from_camera(camera).rotation() * point).y);
}

bool looks_square_to_rail(const Camera& camera) {
  return std::abs(trolley_from_camera(camera).rotation()(1, 2)) > 0.9999;
}

}  // namespace

cv::Mat without_saturation(const cv::Mat& depth) {
  if (depth.empty() || depth.type() != CV_16U || cv::norm(depth, cv::NORM_INF) < UINT16_MAX)
    return depth;
  cv::Mat readings;
  cv::threshold(depth, readings, UINT16_MAX - 1, 0, cv::THRESH_TOZERO_INV);
  return readings;
}

std::optional<double> depth_scale_mm(const cv::Mat& depth, const Camera& camera) {
  if (depth.empty() || depth.type() == CV_8U) return std::nullopt;
  return depth.type() == CV_32F ? 1000 : camera.depth_unit_mm;
}

std::optional<double> median_depth(const cv::Mat& depth, const Mask& mask) {
  if (depth.empty()) return std::nullopt;
  if (depth.type() == CV_8U) return median_of_readings<std::uint8_t>(depth, mask);
  if (depth.type() == CV_16U) return median_of_readings<std::uint16_t>(depth, mask);
  return median_of_readings<float>(depth, mask);
}

void require_usable_cut_off(const cv::Mat& depth, const Camera& camera) {
  if (depth.empty()) return;
  const bool metric = depth_scale_mm(depth, camera).has_value();
  if (!metric && camera.foreground_mm && !camera.foreground_intensity) {
    throw Error(
        "has 8-bit depth, which holds no millimetres; give camera \"{}\" a foreground_intensity in "
        "place of foreground_mm, or save the depth in 16 bits",
        camera.name);
  }
  if (metric && camera.foreground_intensity && !camera.foreground_mm) {
    throw Error(
        "has metric depth; give camera \"{}\" a foreground_mm in place of foreground_intensity, "
        "which is for 8-bit pictures",
        camera.name);
  }
  if (metric && camera.foreground_mm && !lens_of(camera) && !looks_square_to_rail(camera)) {
    throw Error("is from the tilted camera \"{}\", whose foreground_mm needs fx, fy, cx and cy",
                camera.name);
  }
}

std::optional<bool> is_foreground(const cv::Mat& depth, const Mask& mask, const Camera& camera) {
  return is_foreground(depth, mask, camera, median_depth(depth, mask));
}

std::optional<bool> is_foreground(const cv::Mat& depth, const Mask& mask, const Camera& camera,
                                  std::optional<double> median) {
  if (!median) return std::nullopt;
  const std::optional<double> scale_mm = depth_scale_mm(depth, camera);
  if (scale_mm && camera.foreground_mm) {
    constexpr double kRoundingMm = 1e-3;  // So that every unit gives one answer on the cut-off.
    return distance_across_mm(mask, *median * *scale_mm, camera) <=
           *camera.foreground_mm + kRoundingMm;
  }
  if (!scale_mm && camera.foreground_intensity) return *median > *camera.foreground_intensity;
  return std::nullopt;
}

}  // namespace lyco
