// Usage: lyco-stages WEIGHTS CASE RESULTS
// Runs each stage of Mask R-CNN alone, in f32, for maskrcnn_agreement.py. WEIGHTS is a lyco model
// or torchvision's. CASE holds an image, and the proposals, fruit and sample to use.

#include <torch/csrc/autograd/autograd.h>

#include "lyco/core/error.h"
#include "lyco/detect/detector.h"
#include "lyco/detect/maskrcnn/segmenter.h"
#include "lyco/io/files.h"
#include "lyco/io/safetensors.h"
#include "lyco/net/architectures.h"
#include "lyco/net/foreign_weights.h"
#include "lyco/net/model_file.h"
#include "lyco/train/maskrcnn/loss.h"

namespace lyco {
namespace {

Model load_weights(const fs::path& path) {
  Safetensors contents = decode_safetensors(read_file(path));
  if (is_model(contents)) return decode_model(std::move(contents));
  const ForeignWeights weights(std::move(contents.tensors));
  Model model = architecture_named(weights.architecture()).make({{"unripe"}, {"ripe"}}, 0);
  weights.copy_into(model);
  return model;
}

Tensor tensor_of(const cv::Mat& map) {
  return {{map.rows, map.cols, map.channels()}, map.reshape(1, 1)};
}

/// A row for each step along the first axis.
cv::Mat_<float> rows_of(const Tensor& tensor) {
  return cv::Mat(tensor.values, true).reshape(1, static_cast<int>(tensor.shape.at(0)));
}

std::vector<Box> boxes_of(const Tensor& corners) {
  std::vector<Box> boxes;
  for (const cv::Vec4f& box : cv::Mat_<cv::Vec4f>(rows_of(corners))) {
    boxes.push_back(Box::between({box[0], box[1]}, {box[2], box[3]}));
  }
  return boxes;
}

cv::Mat corners_of(const Box& box) {
  return cv::Mat(cv::Matx14f(cv::Matx14d(box.x, box.y, box.right(), box.bottom())));
}

void run_stages(const Model& model, const cv::Mat& image, const Tensors& given, Tensors& results) {
  RcnnSegmenter network(model, {Precision::kF32});
  for (int i = 0; const cv::Mat& level : network.look_at(image, image.size())) {
    results[fmt::format("features.{}", i++)] = tensor_of(level);
  }
  for (int i = 0; const std::vector<cv::Mat>& maps : network.score_anchors()) {
    results[fmt::format("rpn.logits.{}", i)] = tensor_of(maps[kLogitOutput]);
    results[fmt::format("rpn.deltas.{}", i++)] = tensor_of(maps[kDeltaOutput]);
  }
  const std::vector<Box> regions = boxes_of(given.at("regions"));
  const std::vector<cv::Mat> scores = network.score_regions(regions);
  results["heads.logits"] = tensor_of(scores[kLogitOutput]);
  results["heads.deltas"] = tensor_of(scores[kDeltaOutput]);
  cv::Mat masks;
  for (const Box& box : std::span(regions).first(8)) masks.push_back(network.mask_logits(box));
  results["heads.masks"] = tensor_of(masks);
}

Example example_of(const cv::Mat& image, const Tensors& given) {
  Example example{.image = image};
  const cv::Mat masks = rows_of(given.at("masks"));
  for (int i = 0; i < masks.rows; ++i) {
    const Mask mask = Mask::from_patch(image.size(), masks.row(i).reshape(1, image.rows) > 0);
    example.targets.push_back(
        {mask.patch(), Box::of(mask.bounds()), cvRound(given.at("classes").values[i]), true});
  }
  return example;
}

RcnnSample sample_of(const Tensors& given) {
  RcnnSample sample;
  for (const cv::Vec2f& anchor : cv::Mat_<cv::Vec2f>(rows_of(given.at("anchors")))) {
    sample.anchors.push_back({cvRound(anchor[0]), cvRound(anchor[1])});
  }
  for (std::size_t i = 0; const Box& box : boxes_of(given.at("regions"))) {
    const int target = cvRound(given.at("region_targets").values[i++]);
    sample.regions.push_back({box, target, target != kBackground});
  }
  return sample;
}

void run_losses(const Model& model, const cv::Mat& image, const Tensors& given, Tensors& results) {
  const TorchWeights weights = to_torch(model.weights);
  const at::Tensor first = weights.at("backbone.body.layer2.0.conv1.weight").requires_grad_();
  Random random{0};
  const RcnnBatch batch({example_of(image, given)}, {}, at::kCPU, random);
  const ForwardOptions options;
  const RcnnLosses losses = RcnnPass(model, weights, batch, options).losses({sample_of(given)});
  results.merge(
      from_torch({{"loss.objectness", losses.objectness},
                  {"loss.rpn_box_reg", losses.anchor_box},
                  {"loss.classifier", losses.classes},
                  {"loss.box_reg", losses.region_box},
                  {"loss.mask", losses.mask},
                  {"gradient", torch::autograd::grad({losses.stacked().sum()}, {first})[0]}}));
}

/// The boxes before they become masks, which `lyco detect` does not write.
void run_whole(const Model& model, const cv::Mat& image, Tensors& results) {
  RcnnSegmenter network(model, {Precision::kF32});
  const cv::Size scaled = network_size(image.size(), model.size, model.short_side);
  network.look_at(image, scaled);
  cv::Mat boxes;
  for (const Candidate& found : network.find_boxes(0)) {
    boxes.push_back(corners_of(
        found.box.scaled(1.0 * image.cols / scaled.width, 1.0 * image.rows / scaled.height)));
  }
  results["boxes"] = tensor_of(boxes);
}

}  // namespace
}  // namespace lyco

int main(int argc, char** argv) try {
  using namespace lyco;
  if (argc != 4) throw Error("usage: lyco-stages WEIGHTS CASE RESULTS");
  const Model model = load_weights(argv[1]);
  const Tensors given = decode_safetensors(read_file(argv[2])).tensors;
  Safetensors results;
  cv::Mat image;
  cv::Mat(rows_of(given.at("image"))).reshape(3).convertTo(image, CV_8U);
  if (given.contains("regions")) {
    run_stages(model, image, given, results.tensors);
    run_losses(model, image, given, results.tensors);
  } else {
    run_whole(model, image, results.tensors);
  }
  write_file(argv[3], encode_safetensors(results, StoredAs::kF32));
} catch (const std::exception& error) {
  std::ignore = std::fputs(error.what(), stderr);
  return 1;
}
