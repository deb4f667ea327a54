#include "lyco/train/augment.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "lyco/train/lighting.h"

namespace lyco {
namespace {

constexpr double kNearFruitShare = 0.7;
constexpr double kPasteShare = 0.35;
constexpr double kCloseUpShare = 0.07;
constexpr double kMinScale = 0.5;
constexpr double kMaxScale = 1.35;
constexpr double kMaxCloseUpScale = 2.8;
constexpr double kMaxStretch = 1.1;
constexpr double kMaxTurn = 25 * std::numbers::pi / 180;
/// A sliver that is thinner than this is no fruit to learn from.
constexpr int kMinVisibleSide = 4;

/// An affine map between images, in the pixel convention of Box.
using Transform = cv::Matx33d;

Transform shift(cv::Point2d by) { return {1, 0, by.x, 0, 1, by.y, 0, 0, 1}; }
Transform stretch(double x, double y) { return {x, 0, 0, 0, y, 0, 0, 0, 1}; }
Transform turn(double angle) {
  return {std::cos(angle), -std::sin(angle), 0, std::sin(angle), std::cos(angle), 0, 0, 0, 1};
}
Transform box_from_grid(const Box& box, cv::Size grid) {
  return shift({box.x, box.y}) * stretch(box.width / grid.width, box.height / grid.height);
}

cv::Mat warp(const cv::Mat& source, const Transform& result_from_source, cv::Size size) {
  // OpenCV puts pixel centres at whole numbers.
  const Transform centred = shift({-0.5, -0.5}) * result_from_source * shift({0.5, 0.5});
  cv::Mat result;
  cv::warpAffine(source, result, centred.get_minor<2, 3>(0, 0), size);
  return result;
}

Transform choose_view(const Example& example, int side, Random& random) {
  // Close-ups are mostly of leaves, which are then as large and as smooth as fruit.
  const bool close_up = random.chance(kCloseUpShare);
  const double scale = close_up ? random.log_uniform(kMaxScale, kMaxCloseUpScale)
                                : random.log_uniform(kMinScale, kMaxScale);
  const double reach = side / scale;
  const bool near_fruit =
      !example.targets.empty() && random.chance(close_up ? 1 - kNearFruitShare : kNearFruitShare);
  const cv::Point2d fruit = near_fruit ? random.pick(example.targets).box.centre() : cv::Point2d();
  const auto centre_along = [&](double anchor, double length) {
    const double centre =
        near_fruit ? anchor + reach * random.uniform(-0.4, 0.4) : random.uniform(0, length);
    // Black beyond the image's edge teaches little, so only a rim of it may show.
    const double margin = std::min(0.42 * reach, length / 2);
    return std::clamp(centre, margin, length - margin);
  };
  const cv::Point2d centre{centre_along(fruit.x, example.image.cols),
                           centre_along(fruit.y, example.image.rows)};
  const double aspect = random.log_uniform(1 / kMaxStretch, kMaxStretch);
  const double mirror = random.chance(0.5) ? -1 : 1;
  double angle = random.chance(0.3) ? 0 : random.uniform(-kMaxTurn, kMaxTurn);
  // Cameras are mounted on their sides too.
  if (random.chance(0.15)) angle += (1 + random.index(3)) * std::numbers::pi / 2;
  return shift({side / 2.0, side / 2.0}) * turn(angle) *
         stretch(mirror * scale * aspect, scale / aspect) * shift(-centre);
}

/// Shrinks a crop's target to what it still covers. Returns whether that is enough to learn from.
bool trim_to_visible(Target& target) {
  const cv::Rect visible = cv::boundingRect(target.coverage > 127);
  if (std::min(visible.width, visible.height) < kMinVisibleSide) return false;
  target.box = Box::of(visible + target.pixels().tl());
  target.coverage = target.coverage(visible);
  return true;
}

std::optional<Target> crop_target(Target target, const Transform& crop_from_image, cv::Size size) {
  const cv::Vec3d centre =
      crop_from_image * cv::Vec3d(target.box.centre().x, target.box.centre().y, 1);
  const double scale = std::sqrt(std::abs(cv::determinant(crop_from_image)));
  const int radius =
      cvCeil(scale * kMaxStretch * std::hypot(target.box.width, target.box.height) / 2) + 2;
  const cv::Rect reach =
      cv::Rect(cvRound(centre[0]) - radius, cvRound(centre[1]) - radius, 2 * radius, 2 * radius) &
      cv::Rect({}, size);
  if (reach.empty()) return std::nullopt;

  const Transform reach_from_grid =
      shift(-reach.tl()) * crop_from_image * box_from_grid(target.box, target.coverage.size());
  target.coverage = warp(target.coverage, reach_from_grid, reach.size());
  target.box = Box::of(reach);
  return trim_to_visible(target) ? std::optional(target) : std::nullopt;
}

Example view(const Example& example, const Transform& crop_from_image, cv::Size size) {
  Example crop{.image = warp(example.image, crop_from_image, size)};
  for (const Target& target : example.targets) {
    if (auto visible = crop_target(target, crop_from_image, size)) {
      crop.targets.push_back(std::move(*visible));
    }
  }
  return crop;
}

}  // namespace

Example draw_crop(const Dataset& data, int side, Random& random) {
  Example crop = random_crop(data.draw(random), side, random);
  // A box says too little about which of its pixels a pasted fruit would hide.
  if (random.chance(kPasteShare) && std::ranges::all_of(crop.targets, &Target::outlined)) {
    const Example donor = random_crop(data.draw(random), side, random);
    for (const Target& fruit : donor.targets) {
      const bool fits = fruit.outlined && !fruit.crowd && fruit.box.long_side() < side / 2.0;
      if (fits && random.chance(0.7)) paste_fruit(donor, fruit, crop);
    }
  }
  const bool colours_tell = relight(crop.image, random);
  for (Target& target : crop.targets) target.class_shows = target.class_shows && colours_tell;
  return crop;
}

void paste_fruit(const Example& donor, const Target& fruit, Example& crop) {
  const cv::Rect place = fruit.pixels();
  cv::Mat opacity;
  fruit.coverage.convertTo(opacity, CV_32F, 1.0 / 255);
  cv::blendLinear(donor.image(place), crop.image(place), opacity, cv::Mat(1 - opacity),
                  crop.image(place));

  std::vector<Target> still_visible;
  for (Target& target : crop.targets) {
    const cv::Rect shared = target.pixels() & place;
    if (!shared.empty()) {
      cv::Mat hidden = target.coverage(shared - target.pixels().tl());
      hidden -= fruit.coverage(shared - place.tl());
    }
    if (trim_to_visible(target)) still_visible.push_back(target);
  }
  still_visible.emplace_back(fruit).coverage = fruit.coverage.clone();
  crop.targets = std::move(still_visible);
}

Example random_crop(const Example& example, int side, Random& random) {
  return view(example, choose_view(example, side, random), {side, side});
}

Example whole_image(const Example& example) {
  return view(example, Transform::eye(), example.image.size());
}

cv::Mat coverage_in_window(const Target& target, const Box& window, int cells) {
  const cv::Size grid(cells, cells);
  cv::Mat coverage;
  warp(target.coverage,
       box_from_grid(window, grid).inv() * box_from_grid(target.box, target.coverage.size()), grid)
      .convertTo(coverage, CV_32F, 1.0 / 255);
  return coverage;
}

}  // namespace lyco
