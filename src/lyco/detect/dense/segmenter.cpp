#include "lyco/detect/dense/segmenter.h"

#include <opencv2/core/utility.hpp>

#include "lyco/core/image.h"
#include "lyco/detect/windows.h"
#include "lyco/engine/cores.h"
#include "lyco/measure/ripeness.h"

namespace lyco {
namespace {

/// A window is so small that the cost of calling each layer counts, and a batch shares that.
constexpr std::size_t kBatch = 4;

/// `image` scaled into the top left of an input that is black beyond it.
cv::Mat make_input(const cv::Mat& image, cv::Size scaled, int multiple) {
  cv::Mat input(static_cast<int>(cv::alignSize(scaled.height, multiple)),
                static_cast<int>(cv::alignSize(scaled.width, multiple)), CV_8UC3);
  input.rowRange(scaled.height, input.rows) = 0;
  input.colRange(scaled.width, input.cols) = 0;
  cv::Mat picture = input(cv::Rect({}, scaled));
  resize_image(image, picture, scaled);
  return input;
}

/// Windows are cut from the features as those are stored, so they have the same range.
Engine make_mask_engine(const Model& model, Precision precision) {
  const Graph& image = model.image_graph;
  Ranges ranges = model.ranges;
  ranges[model.mask_graph.nodes[0].name] = ranges[image.nodes[image.outputs[kFeatureOutput]].name];
  return {model.mask_graph, model.weights, ranges, {precision}};
}

}  // namespace

DenseSegmenter::DenseSegmenter(const Model& model, const Backend& backend)
    : mask_window_(model.mask_window),
      rules_(model.rules),
      kinds_(kinds_of(model.classes)),
      box_stride_(model.stride_of(kBoxOutput)),
      feature_stride_(model.stride_of(kFeatureOutput)),
      input_multiple_(coarsest_stride(model.image_graph)),
      image_engine_(model.image_graph, model.weights, model.ranges, backend, Outputs::kMayBeBytes),
      mask_engines_(backend.cores, make_mask_engine(model, backend.precision)) {}

std::vector<Detection> DenseSegmenter::segment(const cv::Mat& image, cv::Size scaled,
                                               double min_score, Sizes sizes) {
  const cv::Mat input = make_input(image, scaled, input_multiple_);
  const Look first = look_at(input, scaled, image.size());
  std::vector<Detection> fruit = fruit_in(first, min_score);
  const auto is_large = [&](const Candidate& one) {
    return one.score >= kWiderLookScore && one.box.long_side() > rules_.largest_familiar_fruit;
  };
  if (sizes == Sizes::kSmall || std::ranges::none_of(first.candidates, is_large)) return fruit;

  Look wider = look_at(make_input(input, input.size() / 2, input_multiple_), first.scaled / 2.0,
                       image.size());
  std::erase_if(wider.candidates,
                [](const Candidate& one) { return one.box.long_side() < kLeastWideFruit; });
  std::ranges::move(fruit_in(std::move(wider), min_score), std::back_inserter(fruit));
  return fruit;
}

DenseSegmenter::Look DenseSegmenter::look_at(const cv::Mat& input, cv::Size2d scaled,
                                             cv::Size full) {
  const std::vector<cv::Mat>& maps = image_engine_.run(input);
  std::vector<Candidate> candidates = merge_overlaps(
      decode_candidates(maps[kBoxOutput], maps[kClassOutput], box_stride_, kLeastScore),
      rules_.consensus, kinds_);
  for (Candidate& candidate : candidates)
    candidate.score = static_cast<float>(score_in_picture(candidate, scaled, rules_.edge_power));
  return {std::move(candidates), maps[kFeatureOutput], scaled, full};
}

std::vector<Detection> DenseSegmenter::fruit_in(Look look, double min_score) {
  std::vector<Candidate>& candidates = look.candidates;
  std::erase_if(candidates, [&](const Candidate& one) { return one.score < min_score; });

  // Whole batches, then the rest one by one.
  const std::size_t batches = candidates.size() / kBatch;
  std::vector<Detection> fruit(candidates.size());
  const auto outline_some = [&](int core, std::size_t job) {
    const std::size_t first = job + (kBatch - 1) * std::min(job, batches);
    outline(std::span(candidates).subspan(first, job < batches ? kBatch : 1), look,
            mask_engines_[core], std::span(fruit).subspan(first));
  };
  share_among(static_cast<int>(mask_engines_.size()), batches + candidates.size() % kBatch,
              outline_some);
  std::erase_if(fruit, [&](const Detection& one) { return one.score < min_score; });
  return fruit;
}

void DenseSegmenter::outline(std::span<const Candidate> candidates, const Look& look,
                             Engine& engine, std::span<Detection> fruit) const {
  const int count = static_cast<int>(candidates.size());
  const int side = mask_window_.cells;
  const auto rows_of = [side](int i) { return cv::Range(i * side, (i + 1) * side); };
  const cv::Mat windows(count * side, side, look.features.type());
  for (int i = 0; i < count; ++i) {
    const Box window = mask_window_.around(candidates[i].box);
    cv::Mat cells = windows.rowRange(rows_of(i));
    cut_window(look.features, window.scaled(1.0 / feature_stride_, 1.0 / feature_stride_), cells);
  }
  const cv::Mat& all_logits = engine.run(windows, count).front();
  for (int i = 0; i < count; ++i) {
    const auto& [box, score, class_index] = candidates[i];
    const cv::Mat logits = all_logits.rowRange(rows_of(i));
    const Box in_image = mask_window_.around(box).scaled(look.full.width / look.scaled.width,
                                                         look.full.height / look.scaled.height);
    fruit[i] = {paste_window(logits, in_image, look.full),
                round_score(score * expected_iou(logits)), class_index};
  }
}

}  // namespace lyco
