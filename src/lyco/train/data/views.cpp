#include "lyco/train/data/views.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "lyco/io/image/image_file.h"

namespace lyco {
namespace {

constexpr double kMaxStretch = 1.12;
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

std::vector<Target> crop_targets(const Photo& photo, const Transform& crop_from_image,
                                 cv::Size size) {
  std::vector<Target> targets;
  for (const Target& target : photo.targets) {
    if (auto visible = crop_target(target, crop_from_image, size))
      targets.push_back(std::move(*visible));
  }
  return targets;
}

Transform choose_view(const Photo& photo, cv::Size size, double zoom, bool near_fruit,
                      Random& random) {
  // Cameras are mounted on their sides too.
  const int quarters = random.chance(0.2) ? 1 + random.index(3) : 0;
  cv::Size2d reach = cv::Size2d(size) / zoom;
  if (quarters % 2 == 1) std::swap(reach.width, reach.height);
  std::optional<Box> fruit;
  // A close-up goes to the largest of several, since real ones are of near fruit.
  for (int left = cvCeil(zoom * zoom / 2); left > 0 && near_fruit && !photo.targets.empty();
       --left) {
    const Box& box = random.pick(photo.targets).box;
    if (!fruit || box.area() > fruit->area()) fruit = box;
  }
  const auto centre_along = [&](double anchor, double span, double length) {
    const double centre =
        fruit ? anchor + span * random.uniform(-0.35, 0.35) : random.uniform(0, length);
    // Black beyond the image's edge teaches little, so only a rim of it may show.
    const double margin = std::min(0.47 * span, length / 2);
    return std::clamp(centre, margin, length - margin);
  };
  const cv::Point2d anchor = fruit.value_or(Box()).centre();
  const cv::Point2d centre{centre_along(anchor.x, reach.width, photo.size.width),
                           centre_along(anchor.y, reach.height, photo.size.height)};
  const double aspect = random.log_uniform(1 / kMaxStretch, kMaxStretch);
  const double mirror = random.chance(0.5) ? -1 : 1;
  const double angle = random.chance(0.5) ? 0 : random.uniform(-kMaxTurn, kMaxTurn);
  return shift({size.width / 2.0, size.height / 2.0}) *
         turn(angle + quarters * std::numbers::pi / 2) *
         stretch(mirror * zoom * aspect, zoom / aspect) * shift(-centre);
}

}  // namespace

Example random_view(const Photo& photo, cv::Size size, double zoom, bool near_fruit,
                    Random& random) {
  const Transform crop_from_image = choose_view(photo, size, zoom, near_fruit, random);
  const bool shrinks = zoom * photo.size.width < 0.55 * photo.pixels.cols;
  const cv::Mat& pixels = shrinks ? photo.halved : photo.pixels;
  const Transform image_from_pixels = box_from_grid(Box::of({{}, photo.size}), pixels.size());
  return {warp(pixels, crop_from_image * image_from_pixels, size),
          crop_targets(photo, crop_from_image, size)};
}

Example whole_image(const Photo& photo) {
  Example whole{.targets = crop_targets(photo, Transform::eye(), photo.size)};
  resize_image(photo.pixels, whole.image, photo.size);
  return whole;
}

bool trim_to_visible(Target& target) {
  const cv::Rect visible = cv::boundingRect(target.coverage > 127);
  if (std::min(visible.width, visible.height) < kMinVisibleSide) return false;
  target.box = Box::of(visible + target.pixels().tl());
  target.coverage = target.coverage(visible);
  return true;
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
