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
int snap(double fine) {
  return static_cast<int>(fine + 0.5);  // NOLINT(bugprone-incorrect-roundings)
}

/// The first pixel whose centre lies at or after the fine coordinate, within [0, limit].
int first_pixel_from(int fine, int limit) {
  return std::clamp((fine + kFine / 2) / kFine, 0, limit);
}

/// Calls `visit(x, row)` for each pixel column x whose centre the digital line from `a` to `b`
/// passes, with the fine row at which it does.
template <typename Visit>
void for_each_crossing(cv::Point a, cv::Point b, int width, const Visit& visit) {
  const int first = first_pixel_from(std::min(a.x, b.x), width);
  const int end = first_pixel_from(std::max(a.x, b.x), width);
  if (first == end) return;
  const bool steep = std::abs(b.x - a.x) < std::abs(b.y - a.y);
  if (steep ? a.y > b.y : a.x > b.x) std::swap(a, b);
  const double rows_a_column = static_cast<double>(b.y - a.y) / (b.x - a.x);
  const double columns_a_row = steep ? static_cast<double>(b.x - a.x) / (b.y - a.y) : 0;
  for (int x = first; x < end; ++x) {
    const int before = kFine * x + kFine / 2;  // The centre lies between this and the next.
    if (!steep) {
      visit(x, snap(a.y + rows_a_column * (before - a.x + (b.y < a.y ? 1 : 0))));
      continue;
    }
    const auto crossed = [&](int step) {
      return (snap(a.x + columns_a_row * step) > before) == (b.x > a.x);
    };
    // Start just short of the exact crossing, so that rounding alone decides the last step.
    int step = std::max(static_cast<int>((before + 0.5 - a.x) * rows_a_column - 0.01), 0);
    while (!crossed(step + 1)) ++step;
    visit(x, a.y + step);
  }
}

void append_runs(const Polygon& polygon, cv::Size size, std::vector<Run>& runs) {
  if (polygon.empty()) return;
  const auto fine = [](cv::Point2d p) { return cv::Point(snap(kFine * p.x), snap(kFine * p.y)); };
  // Edges that go right and edges that go left each give a round outline's crossings in order.
  std::vector<std::uint32_t> rightward;
  std::vector<std::uint32_t> leftward;
  rightward.reserve(128);
  leftward.reserve(128);
  const auto start = std::ranges::min_element(polygon, {}, &cv::Point2d::x) - polygon.begin();
  cv::Point from = fine(polygon[start]);
  for (std::size_t i = 1; i <= polygon.size(); ++i) {
    const cv::Point to = fine(polygon[(start + i) % polygon.size()]);
    std::vector<std::uint32_t>& crossings = to.x > from.x ? rightward : leftward;
    const auto known = std::ssize(crossings);
    for_each_crossing(from, to, size.width, [&](int x, int row) {
      crossings.push_back(
          static_cast<std::uint32_t>(x * size.height + first_pixel_from(row, size.height)));
    });
    if (to.x < from.x) std::reverse(crossings.begin() + known, crossings.end());
    from = to;
  }
  std::ranges::reverse(leftward);
  for (std::vector<std::uint32_t>* crossings : {&rightward, &leftward}) {
    if (!std::ranges::is_sorted(*crossings)) std::ranges::sort(*crossings);
  }
  std::vector<std::uint32_t> all(rightward.size() + leftward.size());
  std::ranges::merge(rightward, leftward, all.begin());
  std::size_t run = runs.size();
  runs.resize(run + all.size() / 2);
  for (std::size_t i = 0; i + 1 < all.size(); i += 2) runs[run++] = {all[i], all[i + 1]};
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
