#include "lyco/detect/detector.h"

#include <algorithm>
#include <span>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/detect/dense_segmenter.h"
#include "lyco/detect/rcnn_segmenter.h"
#include "lyco/detect/tiles.h"
#include "lyco/formats/image.h"

namespace lyco {
namespace {

/// A RealSense frame has fewer, and keeps its speed.
constexpr int kLargePhotoPixels = 1'100'000;

Precision settle_precision(const DetectorOptions& options) {
  if (options.device == Device::kCpu) return effective_precision(options.precision);
  if (options.precision == Precision::kInt8)
    throw UsageError("--device cuda has no int8; use f32 or bf16");
  return options.precision == Precision::kAuto ? Precision::kF32 : options.precision;
}

DetectorSettings settle(const Model& model, const DetectorOptions& options) {
  const bool size_is_fixed = options.size || model.is_mask_rcnn();
  return {.min_score = options.min_score.value_or(model.min_score),
          .size = options.size.value_or(model.size),
          .short_side = options.size ? 0 : model.short_side,
          .max_detections = options.max_detections,
          .precision = settle_precision(options),
          .tiles = options.tiles.value_or(size_is_fixed ? Tiles::kOff : Tiles::kAuto)};
}

std::unique_ptr<Segmenter> make_segmenter(const Model& model, const Backend& backend) {
  if (model.is_mask_rcnn()) return std::make_unique<RcnnSegmenter>(model, backend);
  return std::make_unique<DenseSegmenter>(model, backend);
}

/// By falling score, each fruit once. With `across_classes`, those of one class are left alone.
std::vector<Fruit> drop_repeats(std::vector<Fruit> found, bool across_classes = false) {
  std::ranges::stable_sort(found, std::greater(), &Fruit::score);
  std::vector<Fruit> kept;
  for (Fruit& fruit : found) {
    const auto shows_it = [&](const Fruit& better) {
      return (!across_classes || fruit.class_index != better.class_index) && repeats(fruit, better);
    };
    if (fruit.mask.empty() || std::ranges::any_of(kept, shows_it)) continue;
    kept.push_back(std::move(fruit));
  }
  return kept;
}

}  // namespace

cv::Size network_size(cv::Size image_size, int size, int short_side) {
  const auto [shorter, longer] = std::minmax(image_size.width, image_size.height);
  const double to_size = static_cast<double>(size) / longer;
  if (short_side > 0) {
    const double scale = std::min(to_size, static_cast<double>(short_side) / shorter);
    return {std::max(cvFloor(image_size.width * scale), 1),
            std::max(cvFloor(image_size.height * scale), 1)};
  }
  const double panorama = std::min({0.5 * size / shorter, 4.0 * kMaxNetworkSize / longer, 1.0});
  return scale_size(image_size, std::max(to_size, panorama));
}

Detector::Detector(const Model& model, const DetectorOptions& options)
    : settings_(settle(model, options)),
      frame_tiles_(options.tiles.value_or(Tiles::kOff)),
      sure_score_(model.min_score),
      is_mask_rcnn_(model.is_mask_rcnn()),
      grader_(model.classes, options.ripe_by),
      pattern_(make_segmenter(model, {settings_.precision, options.device, options.cores})) {}

std::vector<Fruit> Detector::detect(const cv::Mat& image, Capture capture) const {
  if (image.empty() || image.type() != CV_8UC3) throw Error("the image is not 8-bit RGB");
  std::unique_ptr<Segmenter> segmenter = borrow_segmenter();
  std::vector<Fruit> fruit =
      find_fruit(image, capture == Capture::kFrame ? frame_tiles_ : settings_.tiles, *segmenter);
  if (settings_.max_detections && std::ssize(fruit) > *settings_.max_detections) {
    fruit.resize(*settings_.max_detections);
  }
  grader_.grade(image, fruit);

  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(segmenter));
  return fruit;
}

std::vector<Fruit> Detector::find_fruit(const cv::Mat& image, Tiles tiles,
                                        Segmenter& segmenter) const {
  const bool large = image.total() > kLargePhotoPixels;
  if (tiles == Tiles::kAuto && !large) tiles = Tiles::kOff;
  const double least = tiles == Tiles::kOff
                           ? settings_.min_score
                           : std::min({settings_.min_score, sure_score_, kLeastConfirmingScore});
  const cv::Size scaled = network_size(image.size(), settings_.size, settings_.short_side);
  std::vector<Fruit> fruit =
      drop_repeats(segmenter.segment(image, scaled, least, Sizes::kAll), is_mask_rcnn_);

  const auto is_sure = [&](const Fruit& one) { return one.score >= sure_score_; };
  const double closest = large ? closest_scale(image.size()) : 1;
  double scale = 1.0 * std::max(scaled.width, scaled.height) / std::max(image.cols, image.rows);
  while (tiles != Tiles::kOff && scale < closest) {
    const double last_scale = std::exchange(scale, std::min(2 * scale, closest));
    const std::span sure(fruit.begin(), std::ranges::partition_point(fruit, is_sure));
    if (tiles == Tiles::kAuto && !calls_for_closer_look(segmenter, image, last_scale, scale, sure))
      break;
    std::vector<Fruit> closer =
        look_closer(segmenter, image, plan_tiles(image.size(), scale), scale, least, sure);
    confirm(closer, scale, fruit);
    std::ranges::move(closer, std::back_inserter(fruit));
    fruit = drop_repeats(std::move(fruit));
  }
  std::erase_if(fruit, [&](const Fruit& one) { return one.score < settings_.min_score; });
  return fruit;
}

std::unique_ptr<Segmenter> Detector::borrow_segmenter() const {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return pattern_->clone();
  std::unique_ptr<Segmenter> segmenter = std::move(idle_.back());
  idle_.pop_back();
  return segmenter;
}

}  // namespace lyco
