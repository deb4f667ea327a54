#include "lyco/tracking/sighting.h"

#include <opencv2/imgproc.hpp>

#include "lyco/measure/depth_filter.h"
#include "lyco/measure/occlusion.h"

namespace lyco {
namespace {

// As shares of the image's long side: 6 and 2 pixels of 1280.
constexpr double kBleeding = 0.0047;
constexpr double kBlur = 0.0016;

double pixels_of(double share, const cv::Mat& image) {
  return std::max(share * std::max(image.cols, image.rows), 1.0);
}

double quantile(std::vector<double>& values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

/// By what share metric depth changes across the outline; 0 where it has no reading.
double depth_step(const OutlinePoint& point, const cv::Mat& depth) {
  if (depth.empty() || depth.type() == CV_8U) return 0;
  const cv::Point2d reach = pixels_of(kBleeding, depth) * point.normal;
  const double inner = reading_at(depth, point.at - reach);
  const double outer = reading_at(depth, point.at + reach);
  return inner > 0 && outer > 0 ? std::min(std::abs(outer / inner - 1), 0.1) : 0;
}

float outline_contrast(const Mask& mask, const Pixels& pixels) {
  const cv::Mat& image = pixels.colour;
  constexpr double kDarkLevel = 20;  // Keeps noise in the dark from counting as contrast.
  constexpr double kDepthWorth = 3;  // A fruit half its width before another has plain contrast.
  const double reach = pixels_of(kBlur, image);
  const Box whole = Box::of({{}, image.size()});
  const auto colour_at = [&](cv::Point2d at) {
    return cv::Vec3d(image.at<cv::Vec3b>(cvFloor(at.y), cvFloor(at.x)));
  };
  std::vector<double> contrasts;
  for (const OutlinePoint& point : sample_outline(mask).points) {
    const cv::Point2d inner = point.at - reach * point.normal;
    const cv::Point2d outer = point.at + reach * point.normal;
    if (!whole.contains(inner) || !whole.contains(outer)) continue;
    const cv::Vec3d change = colour_at(inner) - colour_at(outer);
    const cv::Vec3d mean = (colour_at(inner) + colour_at(outer)) / 2;
    contrasts.push_back(
        std::max(std::sqrt(change.dot(change)) / (std::sqrt(mean.dot(mean)) + kDarkLevel),
                 kDepthWorth * depth_step(point, pixels.depth)));
  }
  return contrasts.empty() ? 0 : static_cast<float>(quantile(contrasts, 0.3));
}

/// A sample of the depths that lie beyond the reach of bleeding.
std::vector<double> inner_readings(const Mask& mask, const cv::Mat& depth) {
  const double margin = pixels_of(kBleeding, depth);
  cv::Mat framed;
  cv::copyMakeBorder(mask.patch(), framed, 1, 1, 1, 1, cv::BORDER_CONSTANT);
  cv::Mat_<float> inwards;
  cv::distanceTransform(framed, inwards, cv::DIST_L2, 3);
  cv::Mat_<float> values;
  depth(mask.bounds()).convertTo(values, CV_32F);
  const int step = cvRound(pixels_of(kBlur, depth));
  std::vector<double> readings;
  for (int y = 0; y < values.rows; y += step) {
    for (int x = 0; x < values.cols; x += step) {
      if (inwards(y + 1, x + 1) > margin && values(y, x) > 0) readings.push_back(values(y, x));
    }
  }
  return readings;
}

}  // namespace

Sighting sighting_of(const Detection& fruit, const Pixels& pixels) {
  constexpr std::size_t kLeastReadings = 6;
  Sighting sighting{.box = fruit.mask.bounds(),
                    .centre = fruit.disc.centre,
                    .radius_px = static_cast<float>(fruit.disc.radius_px),
                    .relative_error = static_cast<float>(fruit.disc.relative_error),
                    .contrast = outline_contrast(fruit.mask, pixels),
                    .red_fraction = fruit.red_fraction,
                    .score = static_cast<float>(fruit.score),
                    .class_index = fruit.class_index,
                    .hue_deg = fruit.hue_deg};
  if (fruit.rejected()) sighting.foreground = false;
  if (pixels.depth.empty() || fruit.mask.empty()) return sighting;

  std::vector<double> readings = inner_readings(fruit.mask, pixels.depth);
  if (readings.size() < kLeastReadings) return sighting;
  const double inner = quantile(readings, 0.5);
  if (std::abs(median_depth(pixels.depth, fruit.mask).value_or(0) / inner - 1) > 0.08)
    return sighting;
  sighting.foreground = fruit.foreground;
  if (!fruit.sphere) return sighting;
  const auto& [centre, diameter] = *fruit.sphere;
  sighting.depth_mm = static_cast<float>(centre.z);
  sighting.diameter_mm = static_cast<float>(diameter);
  sighting.is_uneven =
      (quantile(readings, 0.9) - quantile(readings, 0.1)) / inner > diameter / centre.z;
  return sighting;
}

}  // namespace lyco
