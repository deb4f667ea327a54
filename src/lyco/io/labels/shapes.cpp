#include "lyco/io/labels/shapes.h"

#include <algorithm>
#include <functional>
#include <numbers>
#include <utility>

#include "lyco/core/image.h"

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

/// Makes `whole` and `piece` one object. A rectangle in a group with outlines is one of its areas.
void join(Instance& whole, const Instance& piece, cv::Size size) {
  std::vector<Polygon> polygons;
  Mask mask(size, {});
  bool all_drawn = true;
  for (const Instance* part : {&std::as_const(whole), &piece}) {
    const auto drawn =
        part->mask ? part->polygons : std::vector<Polygon>{rectangle_polygon(part->box)};
    mask = unite(mask, part->mask ? *part->mask : fill_polygons(drawn, size));
    polygons.insert(polygons.end(), drawn.begin(), drawn.end());
    all_drawn = all_drawn && !drawn.empty();
  }
  whole.box = Box::of(mask.bounds());
  whole.area = static_cast<double>(mask.area());
  whole.mask = std::move(mask);
  whole.polygons = all_drawn ? std::move(polygons) : std::vector<Polygon>();
}

}  // namespace

cv::Point2d checked_point(double x, double y) {
  if (std::abs(x) > kMaxCoordinate || std::abs(y) > kMaxCoordinate) {
    throw Error("the point ({:g}, {:g}) is past the limit of {:.0f} pixels", x, y, kMaxCoordinate);
  }
  return {x, y};
}

Polygon paired_coordinates(const std::vector<double>& numbers) {
  if (numbers.size() % 2 != 0) throw Error("a polygon has an odd count of coordinates");
  Polygon polygon(numbers.size() / 2);
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    polygon[i] = checked_point(numbers[2 * i], numbers[2 * i + 1]);
  }
  return polygon;
}

std::vector<std::int64_t> run_lengths(const std::vector<double>& numbers) {
  std::vector<std::int64_t> lengths(numbers.size());
  std::ranges::transform(numbers, lengths.begin(), [](double length) {
    return std::llround(std::clamp<double>(length, -1, kMaxImagePixels + 1));
  });
  return lengths;
}

Polygon turned(Polygon polygon, cv::Point2d centre, double degrees) {
  const double angle = std::fmod(degrees, 360) * std::numbers::pi / 180;
  // Rounding keeps a quarter turn exact.
  const auto rounded = [](double value) { return std::round(value * 1e12) / 1e12; };
  const cv::Point2d right(rounded(std::cos(angle)), rounded(std::sin(angle)));
  const cv::Point2d down(-right.y, right.x);
  for (cv::Point2d& point : polygon) {
    point = centre + (point.x - centre.x) * right + (point.y - centre.y) * down;
    point = checked_point(point.x, point.y);
  }
  return polygon;
}

Box turned_box(const Box& box, double degrees) {
  if (degrees == 0) return box;
  const Polygon corners = turned(rectangle_polygon(box), box.centre(), degrees);
  return bounding_box({&corners, 1});
}

Instance masked_instance(Mask mask) {
  if (mask.empty()) throw Error("its mask covers no pixel of the image");
  return Instance::of(std::move(mask));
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

void ShapeGroups::add(Instance shape, const std::string& group) {
  if (!group.empty()) {
    const auto [whole, is_new] =
        objects_.try_emplace({shape.class_index, group}, image_->instances.size());
    if (!is_new) {
      join(image_->instances[whole->second], shape, image_->size);
      return;
    }
  }
  image_->instances.push_back(std::move(shape));
}

std::string portable_name(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return fs::path(name).lexically_normal().generic_string();
}

}  // namespace lyco
