#include "lyco/core/trace.h"

#include <opencv2/imgproc.hpp>

namespace lyco {
namespace {

/// The pixel corners along a border that was traced at twice the resolution, where each border
/// pixel touches exactly one corner of the original pixels.
Polygon pixel_corners(const std::vector<cv::Point>& border, cv::Point origin) {
  Polygon corners;
  for (const cv::Point& point : border) {
    const cv::Point2d corner = origin + cv::Point((point.x + 1) / 2, (point.y + 1) / 2);
    if (corners.empty() || corners.back() != corner) corners.push_back(corner);
  }
  if (corners.front() == corners.back()) corners.pop_back();
  return corners;
}

/// Leaves `outline` where it is near `other`, goes round that and returns the same way.
void splice(Polygon& outline, Polygon other) {
  const auto nearest = [](Polygon& polygon, cv::Point2d to) {
    return std::ranges::min_element(polygon, {},
                                    [&](cv::Point2d p) { return (p - to).dot(p - to); });
  };
  const auto exit = nearest(outline, other.front());
  std::ranges::rotate(other, nearest(other, *exit));
  other.push_back(other.front());
  other.insert(other.begin(), *exit);
  outline.insert(exit, other.begin(), other.end());
}

Polygon simplify(const Polygon& polygon, double tolerance) {
  // The middles of the steps of a pixel staircase lie on the smooth outline; its corners do not.
  std::vector<cv::Point2f> middles;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const cv::Point2d from = polygon[i];
    const cv::Point2d to = polygon[(i + 1) % polygon.size()];
    const double length = cv::norm(to - from);
    middles.emplace_back(from + (to - from) * (0.5 / length));
    if (length > 1) middles.emplace_back(to - (to - from) * (0.5 / length));
  }
  std::vector<cv::Point2f> few;
  cv::approxPolyDP(middles, few, tolerance, /*closed=*/true);
  return few.size() < 4 ? polygon : Polygon(few.begin(), few.end());
}

/// `tolerance` 0 keeps every corner.
std::vector<Polygon> trace(const Mask& mask, double tolerance) {
  if (mask.empty()) return {};
  cv::Mat doubled;
  cv::resize(mask.patch(), doubled, {}, 2, 2, cv::INTER_NEAREST);
  std::vector<std::vector<cv::Point>> borders;
  std::vector<cv::Vec4i> links;  // next, previous, first hole, enclosing piece
  cv::findContours(doubled, borders, links, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE);
  const auto outline = [&](int border) {
    const Polygon corners = pixel_corners(borders[border], mask.bounds().tl());
    return tolerance > 0 ? simplify(corners, tolerance) : corners;
  };

  std::vector<Polygon> polygons;
  for (int piece = 0; piece < std::ssize(borders); ++piece) {
    if (links[piece][3] >= 0) continue;
    polygons.push_back(outline(piece));
    for (int hole = links[piece][2]; hole >= 0; hole = links[hole][0]) {
      splice(polygons.back(), outline(hole));
    }
  }
  return polygons;
}

}  // namespace

std::vector<Polygon> trace_polygons(const Mask& mask) { return trace(mask, 0); }

std::vector<Polygon> sketch_polygons(const Mask& mask) {
  return trace(mask, std::max(0.6, Box::of(mask.bounds()).long_side() / 150));
}

Polygon join_polygons(const std::vector<Polygon>& parts) {
  Polygon joined = parts.front();
  for (const Polygon& part : std::span(parts).subspan(1)) splice(joined, part);
  return joined;
}

}  // namespace lyco
