#include "lyco/tracking/sighting.h"

#include "lyco/measure/depth_filter.h"
#include "lyco/measure/measurement.h"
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

}  // namespace

Sighting sighting_of(const Detection& fruit, const Pixels& pixels) {
  Sighting sighting{.box = fruit.mask.bounds(),
                    .centre = fruit.disc.centre,
                    .radius_px = static_cast<float>(fruit.disc.radius_px),
                    .relative_error = static_cast<float>(fruit.disc.relative_error),
                    .contrast = outline_contrast(fruit.mask, pixels),
                    .red_fraction = fruit.red_fraction,
                    .score = static_cast<float>(fruit.score),
                    .class_index = fruit.class_index,
                    .hue_deg = fruit.hue_deg};
  sighting.foreground = fruit.foreground;
  if (!fruit.sphere) return sighting;
  sighting.depth_mm = static_cast<float>(fruit.sphere->centre_mm.z);
  sighting.diameter_mm = static_cast<float>(fruit.sphere->diameter_mm);
  sighting.is_uneven = has_uneven_depth(fruit, pixels.depth);
  return sighting;
}

}  // namespace lyco
