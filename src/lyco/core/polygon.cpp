#include "lyco/core/polygon.h"

#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>

namespace lyco {
namespace {

/// COCO draws an edge as a digital line on a grid this many times finer than the pixels.
constexpr int kFine = 5;

/// COCO's rounding, which for negative numbers is not to the nearest.
int snap(double fine) { return static_cast<int>(std::trunc(fine + 0.5)); }

/// The first pixel whose centre lies at or after the fine coordinate, within [0, limit].
int first_pixel_from(int fine, int limit) {
  return std::clamp((fine + kFine / 2) / kFine, 0, limit);
}

/// The fine row at which the digital line from `a` to `b` steps from fine column `x` to `x + 1`.
int crossing_row(cv::Point a, cv::Point b, int x) {
  if (std::abs(b.x - a.x) >= std::abs(b.y - a.y)) {
    if (a.x > b.x) std::swap(a, b);
    const double slope = static_cast<double>(b.y - a.y) / (b.x - a.x);
    return std::min(snap(a.y + slope * (x - a.x)), snap(a.y + slope * (x + 1 - a.x)));
  }
  if (a.y > b.y) std::swap(a, b);
  const double slope = static_cast<double>(b.x - a.x) / (b.y - a.y);
  const auto crossed = [&](int step) { return (snap(a.x + slope * step) > x) == (slope > 0); };
  // Start a step short of the exact crossing, so that rounding alone decides the last one.
  int step = std::max(static_cast<int>((x + 0.5 - a.x) / slope) - 1, 0);
  while (!crossed(step + 1)) ++step;
  return a.y + step;
}

void append_runs(const Polygon& polygon, cv::Size size, std::vector<Run>& runs) {
  const auto fine = [](cv::Point2d p) { return cv::Point(snap(kFine * p.x), snap(kFine * p.y)); };
  std::vector<std::uint32_t> crossings;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const cv::Point a = fine(polygon[i]);
    const cv::Point b = fine(polygon[(i + 1) % polygon.size()]);
    const int end = first_pixel_from(std::max(a.x, b.x), size.width);
    for (int x = first_pixel_from(std::min(a.x, b.x), size.width); x < end; ++x) {
      const int y = first_pixel_from(crossing_row(a, b, kFine * x + kFine / 2), size.height);
      crossings.push_back(static_cast<std::uint32_t>(x * size.height + y));
    }
  }
  std::ranges::sort(crossings);
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    runs.push_back({crossings[i], crossings[i + 1]});
  }
}

}  // namespace

Mask fill_polygons(std::span<const Polygon> polygons, cv::Size image_size) {
  std::vector<Run> runs;
  for (const Polygon& polygon : polygons) append_runs(polygon, image_size, runs);
  return {image_size, std::move(runs)};
}

Box bounding_box(std::span<const Polygon> polygons) {
  cv::Point2d low(kMaxCoordinate, kMaxCoordinate);
  cv::Point2d high = -low;
  for (const cv::Point2d& point : polygons | std::views::join) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  return Box::between(low, high);
}

Polygon rectangle_polygon(const Box& box) {
  return {{box.x, box.y}, {box.right(), box.y}, {box.right(), box.bottom()}, {box.x, box.bottom()}};
}

Polygon ellipse_polygon(const Box& box) {
  // A chord of a regular n-gon lies r * pi^2 / (2 n^2) inside its circle. A multiple of four
  // vertices touches all sides of the box.
  const int vertices = 4 * std::max(8, cvCeil(2.5 * std::sqrt(box.long_side() / 2)));
  Polygon polygon;
  for (int i = 0; i < vertices; ++i) {
    const double angle = 2 * std::numbers::pi * i / vertices;
    polygon.push_back(box.centre() +
                      cv::Point2d(box.width * std::cos(angle), box.height * std::sin(angle)) / 2);
  }
  return polygon;
}

Mask fill_ellipse(const Box& box, cv::Size image_size) {
  return fill_polygons(std::vector<Polygon>{ellipse_polygon(box)}, image_size);
}

}  // namespace lyco
