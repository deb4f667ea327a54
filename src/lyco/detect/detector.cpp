#include "lyco/detect/detector.h"

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "lyco/core/error.h"
#include "lyco/detect/candidates.h"
#include "lyco/detect/windows.h"
#include "lyco/formats/image.h"

namespace lyco {
namespace {

/// Cells from this score up take part, whatever the cut. So a higher cut only removes fruit, and
/// changes none.
constexpr double kLeastScore = 0.05;

DetectorSettings settle(const Model& model, const DetectorOptions& options) {
  return {.min_score = options.min_score.value_or(model.min_score),
          .size = options.size.value_or(model.size),
          .max_detections = options.max_detections,
          .precision = effective_precision(options.precision)};
}

/// Scales `image` into the top left of `input`, which is black beyond it.
void fill_input(const cv::Mat& image, cv::Size scaled, int multiple, cv::Mat& input) {
  input.create(static_cast<int>(cv::alignSize(scaled.height, multiple)),
               static_cast<int>(cv::alignSize(scaled.width, multiple)), CV_8UC3);
  input.rowRange(scaled.height, input.rows) = 0;
  input.colRange(scaled.width, input.cols) = 0;
  cv::Mat picture = input(cv::Rect({}, scaled));
  resize_image(image, picture, scaled);
}

/// A pixel shows one fruit, so a mask that mostly shares its pixels with a better one is a second
/// sighting of the same fruit.
std::vector<Fruit> drop_repeats(std::vector<Fruit> sorted) {
  std::vector<Fruit> kept;
  for (Fruit& fruit : sorted) {
    const auto repeats = [&](const Fruit& better) {
      return 2 * intersection_area(fruit.mask, better.mask) > fruit.mask.area();
    };
    if (std::ranges::none_of(kept, repeats)) kept.push_back(std::move(fruit));
  }
  return kept;
}

}  // namespace

cv::Size network_size(cv::Size image_size, int size) {
  const auto [short_side, long_side] = std::minmax(image_size.width, image_size.height);
  const double panorama =
      std::min({0.5 * size / short_side, 4.0 * kMaxNetworkSize / long_side, 1.0});
  return scale_size(image_size, std::max(static_cast<double>(size) / long_side, panorama));
}

Detector::Detector(const Model& model, const DetectorOptions& options)
    : settings_(settle(model, options)),
      grader_(model.classes, options.ripe_by),
      mask_window_(model.mask_window),
      box_stride_(model.stride_of(kBoxOutput)),
      feature_stride_(model.stride_of(kFeatureOutput)),
      input_multiple_(coarsest_stride(model.image_graph)),
      pattern_{
          .image_engine = {model.image_graph, model.weights, model.ranges, settings_.precision},
          .mask_engine = {model.mask_graph, model.weights, model.ranges, settings_.precision}} {}

std::vector<Fruit> Detector::detect(const cv::Mat& image) const {
  if (image.empty() || image.type() != CV_8UC3) throw Error("the image is not 8-bit RGB");
  std::unique_ptr<Workspace> workspace = borrow_workspace();
  std::vector<Fruit> fruit = drop_repeats(find_fruit(image, *workspace));
  if (settings_.max_detections && std::ssize(fruit) > *settings_.max_detections) {
    fruit.resize(*settings_.max_detections);
  }
  grader_.grade(image, fruit);

  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(workspace));
  return fruit;
}

std::unique_ptr<Detector::Workspace> Detector::borrow_workspace() const {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<Workspace>(pattern_);
  std::unique_ptr<Workspace> workspace = std::move(idle_.back());
  idle_.pop_back();
  return workspace;
}

std::vector<Fruit> Detector::find_fruit(const cv::Mat& image, Workspace& workspace) const {
  const cv::Size scaled = network_size(image.size(), settings_.size);
  fill_input(image, scaled, input_multiple_, workspace.input);
  const std::vector<cv::Mat>& maps = workspace.image_engine.run(workspace.input);
  const std::vector<Candidate> candidates = merge_overlaps(
      decode_candidates(maps[kBoxOutput], maps[kClassOutput], box_stride_, kLeastScore));

  workspace.cells.create(mask_window_.cells, mask_window_.cells, maps[kFeatureOutput].type());
  std::vector<Fruit> fruit;
  for (const Candidate& candidate : candidates) {
    const double box_score = score_in_picture(candidate, scaled);
    if (box_score < settings_.min_score) continue;
    const Box window = mask_window_.around(candidate.box);
    cut_window(maps[kFeatureOutput], window.scaled(1.0 / feature_stride_, 1.0 / feature_stride_),
               workspace.cells);
    const cv::Mat& logits = workspace.mask_engine.run(workspace.cells).front();
    // Rounded here, so that a cut made on the written score agrees with this one.
    const double score = std::round(1e5 * box_score * expected_iou(logits)) / 1e5;
    if (score < settings_.min_score) continue;
    const Box in_image = window.scaled(static_cast<double>(image.cols) / scaled.width,
                                       static_cast<double>(image.rows) / scaled.height);
    Mask mask = paste_window(logits, in_image, image.size());
    if (!mask.empty()) fruit.push_back({std::move(mask), score, candidate.class_index});
  }
  std::ranges::stable_sort(fruit, std::greater(), &Fruit::score);
  return fruit;
}

}  // namespace lyco
