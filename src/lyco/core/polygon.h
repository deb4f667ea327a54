#pragma once

#include <span>
#include <vector>

#include "lyco/core/mask.h"

namespace lyco {

/// Vertices in order; the last joins the first.
using Polygon = std::vector<cv::Point2d>;

/// The farthest that a vertex may lie from the origin, along either axis.
inline constexpr double kMaxCoordinate = 1e6;

/// The union of `polygons`, each filled even-odd at pixel centres exactly as pycocotools fills it.
Mask fill_polygons(std::span<const Polygon> polygons, cv::Size image_size);

/// The box around all vertices, of which there is at least one.
Box bounding_box(std::span<const Polygon> polygons);

Polygon rectangle_polygon(const Box& box);
/// Fine enough to stay within a twentieth of a pixel of the ellipse inscribed in `box`.
Polygon ellipse_polygon(const Box& box);
/// The best guess at the pixels of a fruit that has only a box.
Mask fill_ellipse(const Box& box, cv::Size image_size);

}  // namespace lyco
