#include "lyco/detect/classical/regions.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <span>

#include "lyco/detect/classical/watershed.h"
#include "lyco/measure/circle.h"

namespace lyco {
namespace {

/// The colour spaces of one image.
struct Planes {
  cv::Mat lab;  ///< 8-bit, with specks removed.
  cv::Mat_<float> gradient;
  cv::Mat_<float> roughness;
  cv::Mat glint;
};

/// A colour space in which one fruit's skin varies little: hue counts for more than chroma, and
/// lightness goes by ratios, so that an edge in the shade is as strong as one in the light.
cv::Mat shading_tolerant(const cv::Mat& lab) {
  cv::Mat_<cv::Vec3f> colours;
  lab.convertTo(colours, CV_32F);
  for (cv::Vec3f& colour : std::span(colours[0], colours.total())) {
    const float a = colour[1] - 128;
    const float b = colour[2] - 128;
    const float gain = 40 / (10 + std::sqrt(a * a + b * b));
    colour = {26 * std::log(colour[0] + 30), gain * a, gain * b};
  }
  return colours;
}

Planes transform_colours(const cv::Mat& image) {
  Planes planes;
  cv::Mat lab;
  cv::cvtColor(image, lab, cv::COLOR_RGB2Lab);
  cv::Mat lightness;
  cv::extractChannel(lab, lightness, 0);
  cv::Laplacian(lightness, planes.roughness, CV_32F, 3, 0.05);
  planes.roughness = cv::abs(planes.roughness);
  cv::morphologyEx(lightness, planes.glint, cv::MORPH_TOPHAT, cv::Mat::ones(11, 11, CV_8U));
  cv::medianBlur(lab, planes.lab, 3);

  cv::Mat weighted;
  cv::GaussianBlur(shading_tolerant(planes.lab), weighted, {}, 1);
  cv::Mat along_x;
  cv::Mat along_y;
  cv::Sobel(weighted, along_x, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(weighted, along_y, CV_32F, 0, 1, 3, 1.0 / 8);
  cv::transform(along_x.mul(along_x) + along_y.mul(along_y), planes.gradient, cv::Matx13f::ones());
  cv::sqrt(planes.gradient, planes.gradient);
  return planes;
}

/// Fruit are not quite round, so the tolerance grows with them.
bool lies_on(const Circle& circle, cv::Point2d point) {
  return std::abs(cv::norm(point - circle.centre) - circle.radius) < 0.5 + 0.06 * circle.radius;
}

/// Tries circles through three points of the outline, so that a hidden part does not pull the fit.
void fit_circle(ColourRegion& region, int image_side) {
  constexpr int kSamples = 48;
  const Contour& outline = region.outline;
  std::array<cv::Point2d, kSamples> samples;
  for (std::size_t i = 0; i < kSamples; ++i) samples.at(i) = outline[i * outline.size() / kSamples];
  const cv::Rect bounds = cv::boundingRect(outline);
  Circle best{.radius = std::max(bounds.width, bounds.height) / 2.0};
  for (const int gap : {8, 12, 16}) {
    for (int i = 0; i < kSamples; i += 3) {
      const Circle circle = circle_through(samples.at(i), samples.at((i + gap) % kSamples),
                                           samples.at((i + 2 * gap) % kSamples));
      if (!(circle.radius <= 0.75 * std::max(bounds.width, bounds.height))) continue;
      const auto count = std::ranges::count_if(samples, [&](auto p) { return lies_on(circle, p); });
      const double share = static_cast<double>(count) / kSamples;
      if (share > region.on_circle) std::tie(region.on_circle, best) = std::pair(share, circle);
    }
  }
  region.radius = best.radius / image_side;
  region.of_circle =
      std::min(region.on_circle * cv::arcLength(outline, true) / (2 * CV_PI * best.radius), 1.0);
}

void measure_colours(ColourRegion& region, const Planes& planes) {
  const cv::Rect box = cv::boundingRect(region.outline);
  cv::Mat inside = cv::Mat::zeros(box.size(), CV_8U);
  cv::fillPoly(inside, region.outline, 255, cv::LINE_8, 0, -box.tl());
  const cv::Scalar lab = cv::mean(planes.lab(box), inside);
  region.colour = {lab[0] / 2.55, lab[1] - 128, lab[2] - 128};
  cv::erode(inside, inside, cv::Mat::ones(5, 5, CV_8U), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  region.roughness = cv::mean(planes.roughness(box), inside)[0];
  cv::minMaxLoc(planes.glint(box), nullptr, &region.glint, nullptr, nullptr, inside);
  region.glint /= 2.55;
  for (const cv::Point point : region.outline) region.edge += planes.gradient(point);
  region.edge /= static_cast<double>(region.outline.size());
}

}  // namespace

std::vector<ColourRegion> find_colour_regions(const cv::Mat& image) {
  constexpr double kLeastOnCircle = 0.4;
  const Planes planes = transform_colours(image);
  std::vector<ColourRegion> regions;
  for (Contour& outline : watershed_outlines(planes.lab, planes.gradient)) {
    ColourRegion region{std::move(outline)};
    fit_circle(region, std::max(image.cols, image.rows));
    if (region.on_circle < kLeastOnCircle) continue;
    measure_colours(region, planes);
    regions.push_back(std::move(region));
  }
  return regions;
}

}  // namespace lyco
