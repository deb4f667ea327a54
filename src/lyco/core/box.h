#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>

namespace lyco {

/// A rectangle in COCO's pixel convention, which all of lyco uses: (0, 0) is the top left corner
/// of the upright image, and the pixel in column i and row j has its centre at (i + 0.5, j + 0.5).
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  /// The box between two opposite corners, in any order.
  static Box between(cv::Point2d a, cv::Point2d b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
  }
  static Box of(cv::Rect pixels) { return between(pixels.tl(), pixels.br()); }

  double right() const { return x + width; }
  double bottom() const { return y + height; }
  double area() const { return width * height; }
  double long_side() const { return std::max(width, height); }
  cv::Point2d centre() const { return {x + width / 2, y + height / 2}; }
  bool contains(cv::Point2d point) const {
    return point.x > x && point.x < right() && point.y > y && point.y < bottom();
  }
  Box scaled(double along_x, double along_y) const {
    return {x * along_x, y * along_y, width * along_x, height * along_y};
  }

  bool operator==(const Box&) const = default;
};

inline double intersection_area(const Box& a, const Box& b) {
  const double width = std::min(a.right(), b.right()) - std::max(a.x, b.x);
  const double height = std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y);
  return width > 0 && height > 0 ? width * height : 0;
}

/// Intersection over union of two boxes or two masks; 0 where they do not meet.
template <typename Shape>
double iou(const Shape& a, const Shape& b) {
  const auto shared = intersection_area(a, b);
  if (shared <= 0) return 0;
  return static_cast<double>(shared) / static_cast<double>(a.area() + b.area() - shared);
}

}  // namespace lyco
