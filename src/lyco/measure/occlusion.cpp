#include "lyco/measure/occlusion.h"

#include <algorithm>
#include <numeric>

namespace lyco {
namespace {

/// Masks of touching fruit, or a mask and the image's border, may be this far apart.
constexpr int kGapPx = 2;
/// Depth is read this far outside the edge, since stereo matching smears it by a few pixels.
constexpr double kProbePx = 4;
/// What hides a fruit is nearer than its median depth by this share of its radius, at the least.
constexpr double kLead = 0.15;

cv::Point pixel_of(cv::Point2d point) { return {cvFloor(point.x), cvFloor(point.y)}; }

}  // namespace

bool holds(const Mask& mask, cv::Point pixel) {
  if (!mask.bounds().contains(pixel)) return false;
  const std::uint32_t place = column_run(mask.image_size(), pixel.x, pixel.y, pixel.y).begin;
  const auto run = std::ranges::upper_bound(mask.runs(), place, {}, &Run::end);
  return run != mask.runs().end() && run->begin <= place;
}

double reading_at(const cv::Mat& depth, cv::Point2d point) {
  const cv::Point pixel = pixel_of(point);
  if (!cv::Rect({}, depth.size()).contains(pixel)) return 0;
  if (depth.type() == CV_32F) return depth.at<float>(pixel);
  return depth.type() == CV_8U ? depth.at<std::uint8_t>(pixel) : depth.at<std::uint16_t>(pixel);
}

Occlusion::Occlusion(const std::vector<Detection>& fruit, const cv::Mat& depth,
                     const std::vector<std::optional<double>>& medians, double focal_px)
    : fruit_(fruit),
      depth_(depth),
      medians_(medians),
      focal_px_(focal_px),
      nearer_neighbours_(fruit.size()) {
  if (depth.empty()) return;
  const auto box = [&](std::size_t i) { return fruit[i].mask.bounds() + cv::Size(kGapPx, kGapPx); };
  std::vector<std::size_t> order(fruit.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return !medians[i]; });
  std::ranges::sort(order, {}, [&](std::size_t i) { return box(i).x; });
  for (auto a = order.begin(); a != order.end(); ++a) {
    for (auto b = a + 1; b != order.end() && box(*b).x < box(*a).br().x; ++b) {
      if ((box(*a) & box(*b)).empty()) continue;
      if (medians[*a] < medians[*b]) nearer_neighbours_[*b].push_back(&fruit[*a].mask);
      if (medians[*b] < medians[*a]) nearer_neighbours_[*a].push_back(&fruit[*b].mask);
    }
  }
}

Outline Occlusion::outline(std::size_t index) const {
  const Mask& mask = fruit_[index].mask;
  const double radius_per_depth = Box::of(mask.bounds()).long_side() / 2 / focal_px_;
  const double hiding_depth = medians_[index].value_or(0) * (1 - kLead * radius_per_depth);
  Outline outline = sample_outline(mask);
  for (OutlinePoint& point : outline.points) {
    const cv::Point beside = pixel_of(point.at + kGapPx * point.normal);
    const double reading = reading_at(depth_, point.at + kProbePx * point.normal);
    point.free = cv::Rect({}, mask.image_size()).contains(beside) &&
                 (reading == 0 || reading >= hiding_depth) &&
                 std::ranges::none_of(nearer_neighbours_[index],
                                      [&](const Mask* other) { return holds(*other, beside); });
  }
  return outline;
}

}  // namespace lyco
