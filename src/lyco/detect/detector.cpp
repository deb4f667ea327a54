#include "lyco/detect/detector.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/detect/dense_segmenter.h"
#include "lyco/detect/rcnn_segmenter.h"
#include "lyco/formats/image.h"

namespace lyco {
namespace {

DetectorSettings settle(const Model& model, const DetectorOptions& options) {
  return {.min_score = options.min_score.value_or(model.min_score),
          .size = options.size.value_or(model.size),
          .short_side = options.size ? 0 : model.short_side,
          .max_detections = options.max_detections,
          .precision = effective_precision(options.precision)};
}

std::unique_ptr<Segmenter> make_segmenter(const Model& model, Precision precision) {
  if (model.is_mask_rcnn()) return std::make_unique<RcnnSegmenter>(model, precision);
  return std::make_unique<DenseSegmenter>(model, precision);
}

/// A pixel shows one fruit, so a mask that mostly shares its pixels with a better one is a second
/// sighting of the same fruit.
std::vector<Fruit> drop_repeats(std::vector<Fruit> found) {
  std::ranges::stable_sort(found, std::greater(), &Fruit::score);
  std::vector<Fruit> kept;
  for (Fruit& fruit : found) {
    const auto repeats = [&](const Fruit& better) {
      return 2 * intersection_area(fruit.mask, better.mask) > fruit.mask.area();
    };
    if (!fruit.mask.empty() && std::ranges::none_of(kept, repeats))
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
      grader_(model.classes, options.ripe_by),
      pattern_(make_segmenter(model, settings_.precision)) {}

std::vector<Fruit> Detector::detect(const cv::Mat& image) const {
  if (image.empty() || image.type() != CV_8UC3) throw Error("the image is not 8-bit RGB");
  std::unique_ptr<Segmenter> segmenter = borrow_segmenter();
  const cv::Size scaled = network_size(image.size(), settings_.size, settings_.short_side);
  std::vector<Fruit> fruit = drop_repeats(segmenter->segment(image, scaled, settings_.min_score));
  if (settings_.max_detections && std::ssize(fruit) > *settings_.max_detections) {
    fruit.resize(*settings_.max_detections);
  }
  grader_.grade(image, fruit);

  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(segmenter));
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
