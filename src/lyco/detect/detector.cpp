#include "lyco/detect/detector.h"

#include <algorithm>
#include <climits>
#include <opencv2/core/utility.hpp>
#include <utility>

#include "lyco/core/error.h"
#include "lyco/core/image.h"
#include "lyco/detect/dense/segmenter.h"
#include "lyco/detect/maskrcnn/segmenter.h"
#include "lyco/detect/tiles.h"
#include "lyco/engine/precision.h"
#include "lyco/measure/ripeness.h"
#include "lyco/net/architectures.h"

namespace lyco {
namespace {

/// A RealSense frame has fewer, and keeps its speed.
constexpr int kLargePhotoPixels = 1'100'000;

Precision settle_precision(const DetectorOptions& options) {
  const auto wanted = chosen<Precision>(options.precision, kPrecisionNames);
  if (options.device == "cpu") return effective_precision(wanted);
  if (wanted == Precision::kInt8) throw UsageError("--device cuda has no int8; use f32 or bf16");
  return wanted == Precision::kAuto ? Precision::kF32 : wanted;
}

DetectorOptions settle(const Model& model, DetectorOptions options) {
  options.min_score = options.min_score.value_or(model.min_score);
  options.size = options.size.value_or(model.size);
  options.precision = precision_name(settle_precision(options));
  options.cores = std::min(options.cores, cv::getNumberOfCPUs());
  return options;
}

Tiles tiles_or(const DetectorOptions& options, Tiles otherwise) {
  return options.tiles ? chosen<Tiles>(*options.tiles, kTilesNames) : otherwise;
}

std::unique_ptr<Segmenter> make_segmenter(const Model& model, const DetectorOptions& options) {
  const Backend backend{chosen<Precision>(options.precision, kPrecisionNames),
                        chosen<Device>(options.device, kDeviceNames), options.cores};
  if (head_of(model) == Head::kRegions) return std::make_unique<RcnnSegmenter>(model, backend);
  return std::make_unique<DenseSegmenter>(model, backend);
}

/// By falling score, each fruit once. With `across_classes`, those of one class are left alone.
std::vector<Detection> drop_repeats(std::vector<Detection> found, const std::vector<int>& kinds,
                                    bool across_classes = false) {
  std::ranges::stable_sort(found, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (Detection& fruit : found) {
    const auto shows_it = [&](const Detection& better) {
      return kinds[fruit.class_index] == kinds[better.class_index] &&
             (!across_classes || fruit.class_index != better.class_index) && repeats(fruit, better);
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
    : options_(settle(model, options)),
      short_side_(options.size ? 0 : model.short_side),
      sure_score_(model.min_score),
      kinds_(kinds_of(model.classes)),
      frame_tiles_(tiles_or(options, Tiles::kOff)),
      photo_tiles_(tiles_or(
          options, options.size || head_of(model) == Head::kRegions ? Tiles::kOff : Tiles::kAuto)),
      pattern_(make_segmenter(model, options_)) {}

std::vector<Detection> Detector::detect(const cv::Mat& image, Capture capture) const {
  if (image.empty() || image.type() != CV_8UC3) throw Error("the image is not 8-bit RGB");
  std::unique_ptr<Segmenter> segmenter = borrow_segmenter();
  std::vector<Detection> fruit =
      find_fruit(image, capture == Capture::kFrame ? frame_tiles_ : photo_tiles_, *segmenter);
  int room = options_.max_detections.value_or(INT_MAX);
  const auto is_one_too_many = [&](const Detection& one) {
    return kinds_[one.class_index] == 0 && room-- == 0;
  };
  fruit.erase(std::ranges::find_if(fruit, is_one_too_many), fruit.end());

  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(segmenter));
  return fruit;
}

std::vector<Detection> Detector::find_fruit(const cv::Mat& image, Tiles tiles,
                                            Segmenter& segmenter) const {
  const double min_score = options_.min_score.value_or(0);
  const bool large = image.total() > kLargePhotoPixels;
  if (tiles == Tiles::kAuto && !large) tiles = Tiles::kOff;
  const double least =
      tiles == Tiles::kOff ? min_score : std::min({min_score, sure_score_, kLeastConfirmingScore});
  const cv::Size scaled = network_size(image.size(), options_.size.value_or(0), short_side_);
  std::vector<Detection> fruit = drop_repeats(segmenter.segment(image, scaled, least, Sizes::kAll),
                                              kinds_, segmenter.suppresses_within_classes());

  const auto is_sure = [&](const Detection& one) {
    return one.score >= sure_score_ && kinds_[one.class_index] == 0;
  };
  const double closest = large ? closest_scale(image.size()) : 1;
  double scale = 1.0 * std::max(scaled.width, scaled.height) / std::max(image.cols, image.rows);
  while (tiles != Tiles::kOff && scale < closest) {
    const double last_scale = std::exchange(scale, std::min(2 * scale, closest));
    std::vector<Detection> sure;
    std::ranges::copy_if(fruit, std::back_inserter(sure), is_sure);
    if (tiles == Tiles::kAuto && !calls_for_closer_look(segmenter, image, last_scale, scale, sure))
      break;
    std::vector<Detection> closer =
        look_closer(segmenter, image, plan_tiles(image.size(), scale), scale, least, sure);
    confirm(closer, scale, fruit);
    std::ranges::move(closer, std::back_inserter(fruit));
    fruit = drop_repeats(std::move(fruit), kinds_);
  }
  std::erase_if(fruit, [&](const Detection& one) { return one.score < min_score; });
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
