#include "lyco/io/labels/shapes.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace lyco {
namespace {

/// The total width of a polygon's edges bounds the work and memory of filling it.
constexpr double kMaxEdgeColumns = 1e7;

void require_inside(const Box& box, cv::Size size) {
  if (box.x >= size.width || box.y >= size.height || box.right() <= 0 || box.bottom() <= 0) {
    throw Error("lies outside the {}x{} image, at x={:g}, y={:g}; was the image resized or turned?",
                size.width, size.height, box.x, box.y);
  }
}

bool encloses_area(const Polygon& polygon) {
  if (polygon.size() < 3) return false;
  const cv::Point2d first = polygon.front();
  const auto second = std::ranges::find_if(polygon, [&](cv::Point2d p) { return p != first; });
  return std::any_of(second, polygon.end(),
                     [&](cv::Point2d p) { return (*second - first).cross(p - first) != 0; });
}

void require_fillable(const std::vector<Polygon>& parts, cv::Size size) {
  double columns = 0;
  for (const Polygon& part : parts) {
    for (std::size_t i = 1; i < part.size(); ++i) {
      columns += std::min<double>(std::abs(part[i].x - part[i - 1].x), size.width);
    }
  }
  if (columns > kMaxEdgeColumns) {
    throw Error("has an outline longer than the limit of {:.0f} pixels", kMaxEdgeColumns);
  }
}

}  // namespace

cv::Point2d checked_point(double x, double y) {
  if (std::abs(x) > kMaxCoordinate || std::abs(y) > kMaxCoordinate) {
    throw Error("the point ({:g}, {:g}) is past the limit of {:.0f} pixels", x, y, kMaxCoordinate);
  }
  return {x, y};
}

std::optional<Instance> outlined_instance(std::vector<Polygon> parts, cv::Size image_size,
                                          Remarks& remarks) {
  const std::size_t flat = std::erase_if(parts, std::not_fn(encloses_area));
  if (parts.empty()) {
    remarks.warn("its outline encloses no area and is left out");
    return std::nullopt;
  }
  if (flat > 0) {
    remarks.warn(fmt::format("{} of its {} parts enclose no area; the rest is used", flat,
                             flat + parts.size()));
  }
  const Box box = bounding_box(parts);
  require_inside(box, image_size);
  require_fillable(parts, image_size);
  Instance instance = Instance::of(fill_polygons(parts, image_size));
  if (instance.area == 0) {
    remarks.warn("its outline covers no pixel");
    instance.box = box;
  }
  instance.polygons = std::move(parts);
  return instance;
}

std::optional<Instance> boxed_instance(const Box& box, cv::Size image_size, Remarks& remarks) {
  checked_point(box.x, box.y);
  checked_point(box.right(), box.bottom());
  if (box.width <= 0 || box.height <= 0) {
    remarks.warn("its box has no area and is left out");
    return std::nullopt;
  }
  require_inside(box, image_size);
  return Instance::of(box);
}

std::string portable_name(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return fs::path(name).lexically_normal().generic_string();
}

}  // namespace lyco
