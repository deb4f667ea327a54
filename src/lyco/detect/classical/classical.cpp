#include "lyco/detect/classical/classical.h"

#include <fmt/format.h>

#include <numeric>

#include "lyco/core/image.h"
#include "lyco/core/polygon.h"
#include "lyco/detect/classical/regions.h"
#include "lyco/detect/detector.h"

namespace lyco {
namespace {

// These, and the weights below, were fitted to the training photos of Laboro Tomato.
constexpr int kDefaultSize = 512;
constexpr double kDefaultMinScore = 0.3;

/// A logistic regression for whether the region is a whole fruit.
double score_of(const ColourRegion& region) {
  const double size = std::log(region.radius / 0.06);
  const auto [lightness, a, b] = (region.colour / 100).val;
  const double shape =
      6.34 * region.on_circle + 6.57 * region.of_circle + 1.72 * size - 1.59 * size * size;
  const double skin = 1.7 * std::log(region.edge + 0.1) - 1.12 * std::log(region.roughness + 0.1) +
                      0.91 * std::log(region.glint + 1);
  const double colour =
      -2.66 * lightness + 6.01 * std::max(a, 0.0) + 22.52 * b - 15.12 * std::hypot(a, b);
  return std::round(1e5 / (1 + std::exp(-(shape + skin + colour - 13.43)))) / 1e5;
}

/// An outline runs through the centres of a region's last pixels, half a pixel inside its edge.
Mask mask_of(const std::vector<cv::Point>& outline, cv::Size scaled, cv::Size full) {
  const cv::Point2d centre = cv::Point2d(std::reduce(outline.begin(), outline.end())) /
                             static_cast<double>(outline.size());
  Polygon polygon;
  for (const cv::Point2d point : outline) {
    const cv::Point2d outwards = (point - centre) / std::max(cv::norm(point - centre), 1.0);
    const cv::Point2d edge = point + cv::Point2d(0.5, 0.5) + 0.5 * outwards;
    polygon.emplace_back(edge.x * full.width / scaled.width, edge.y * full.height / scaled.height);
  }
  return fill_polygons({&polygon, 1}, full);
}

}  // namespace

ClassicalDetector::ClassicalDetector(DetectorOptions options) : options_(std::move(options)) {
  options_.min_score = options_.min_score.value_or(kDefaultMinScore);
  options_.size = options_.size.value_or(kDefaultSize);
}

std::vector<Detection> ClassicalDetector::detect(const cv::Mat& image) const {
  cv::Mat scaled;
  resize_image(image, scaled, network_size(image.size(), options_.size.value_or(0)));
  const std::vector<ColourRegion> regions = find_colour_regions(scaled);
  std::vector<std::pair<double, const ColourRegion*>> ranked;
  for (const ColourRegion& region : regions) {
    const double score = score_of(region);
    if (score >= options_.min_score) ranked.emplace_back(score, &region);
  }
  std::ranges::sort(ranked, std::greater());

  std::vector<Detection> fruit;
  for (const auto& [score, region] : ranked) {
    if (options_.max_detections == std::ssize(fruit)) break;
    Mask mask = mask_of(region->outline, scaled.size(), image.size());
    // Regions are nested, so a better one may lie within this one or around it.
    const auto repeats = [&](const Detection& better) {
      return 2 * intersection_area(mask, better.mask) > std::min(mask.area(), better.mask.area());
    };
    if (!mask.empty() && std::ranges::none_of(fruit, repeats))
      fruit.push_back({std::move(mask), score});
  }
  return fruit;
}

}  // namespace lyco
