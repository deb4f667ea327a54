#include "lyco/detect/dense_segmenter.h"

#include <opencv2/core/utility.hpp>

#include "lyco/detect/candidates.h"
#include "lyco/detect/windows.h"
#include "lyco/formats/image.h"

namespace lyco {
namespace {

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

}  // namespace

DenseSegmenter::DenseSegmenter(const Model& model, const Backend& backend)
    : mask_window_(model.mask_window),
      box_stride_(model.stride_of(kBoxOutput)),
      feature_stride_(model.stride_of(kFeatureOutput)),
      input_multiple_(coarsest_stride(model.image_graph)),
      image_engine_(model.image_graph, model.weights, model.ranges, backend),
      mask_engine_(model.mask_graph, model.weights, model.ranges, {backend.precision}) {}

std::vector<Fruit> DenseSegmenter::segment(const cv::Mat& image, cv::Size scaled,
                                           double min_score) {
  const std::vector<cv::Mat>& maps = image_engine_.run(make_input(image, scaled, input_multiple_));
  const std::vector<Candidate> candidates = merge_overlaps(
      decode_candidates(maps[kBoxOutput], maps[kClassOutput], box_stride_, kLeastScore));

  cv::Mat cells(mask_window_.cells, mask_window_.cells, maps[kFeatureOutput].type());
  std::vector<Fruit> fruit;
  for (const Candidate& candidate : candidates) {
    const double box_score = score_in_picture(candidate, scaled);
    if (box_score < min_score) continue;
    const Box window = mask_window_.around(candidate.box);
    cut_window(maps[kFeatureOutput], window.scaled(1.0 / feature_stride_, 1.0 / feature_stride_),
               cells);
    const cv::Mat& logits = mask_engine_.run(cells).front();
    const double score = round_score(box_score * expected_iou(logits));
    if (score < min_score) continue;
    const Box in_image = window.scaled(static_cast<double>(image.cols) / scaled.width,
                                       static_cast<double>(image.rows) / scaled.height);
    fruit.push_back({paste_window(logits, in_image, image.size()), score, candidate.class_index});
  }
  return fruit;
}

}  // namespace lyco
