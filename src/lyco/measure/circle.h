#pragma once

#include <opencv2/core/types.hpp>

namespace lyco {

struct Circle {
  cv::Point2d centre;
  double radius = 0;
};

/// For points on a line, the radius is not finite.
inline Circle circle_through(cv::Point2d a, cv::Point2d b, cv::Point2d c) {
  b -= a;
  c -= a;
  const cv::Point2d offset =
      cv::Point2d(c.y * b.dot(b) - b.y * c.dot(c), b.x * c.dot(c) - c.x * b.dot(b)) /
      (2 * b.cross(c));
  return {a + offset, cv::norm(offset)};
}

}  // namespace lyco
