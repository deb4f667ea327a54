#include "lyco/detect/maskrcnn/segmenter.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lyco/core/image.h"
#include "lyco/detect/windows.h"
#include "lyco/net/maskrcnn/network.h"
#include "lyco/net/maskrcnn/roi_align.h"

namespace lyco {
namespace {

constexpr int kProposals = 1000;
constexpr int kRegionsAtOnce = 125;

constexpr double kMinSide = 0.01;

cv::Mat softmax_of_rows(const cv::Mat& logits) {
  cv::Mat shares(logits.size(), CV_32F);
  for (int row = 0; row < logits.rows; ++row) {
    const auto* first = logits.ptr<float>(row);
    cv::exp(logits.row(row) - *std::max_element(first, first + logits.cols), shares.row(row));
    shares.row(row) /= cv::sum(shares.row(row))[0];
  }
  return shares;
}

/// As torchvision pastes it: with a rim of zeros, into the whole pixels that `box` then touches.
Mask paste_mask(const cv::Mat& logits, int channel, const Box& box, cv::Size image_size) {
  cv::Mat odds(logits.rows + 2, logits.cols + 2, CV_32F, cv::Scalar(-0.5));
  for (int y = 0; y < logits.rows; ++y) {
    for (int x = 0; x < logits.cols; ++x)
      odds.at<float>(y + 1, x + 1) += sigmoid(logits.ptr<float>(y, x)[channel]);
  }
  const cv::Point2d rim(box.width / logits.cols, box.height / logits.rows);
  const Box window =
      Box::between({std::trunc(box.x - rim.x), std::trunc(box.y - rim.y)},
                   {std::trunc(box.right() + rim.x) + 1, std::trunc(box.bottom() + rim.y) + 1});
  return paste_window(odds, window, image_size);
}

}  // namespace

RcnnSegmenter::RcnnSegmenter(const Model& model, const Backend& backend)
    : image_engine_(model.image_graph, model.weights, model.ranges, backend),
      level_engines_(Pyramid::kLevels,
                     Engine(model.proposal_graph, model.weights, model.ranges, backend)),
      region_engine_(model.region_graph, model.weights, model.ranges, backend),
      mask_engine_(model.mask_graph, model.weights, model.ranges, backend) {}

std::vector<Detection> RcnnSegmenter::segment(const cv::Mat& image, cv::Size scaled,
                                              double min_score, Sizes /*sizes*/) {
  look_at(image, scaled);
  std::vector<Detection> fruit;
  for (const auto& [box, score, class_index] : find_boxes(min_score)) {
    const Box in_image = box.scaled(static_cast<double>(image.cols) / scaled.width,
                                    static_cast<double>(image.rows) / scaled.height);
    fruit.push_back({paste_mask(mask_logits(box), class_index + 1, in_image, image.size()),
                     round_score(score), class_index});
  }
  return fruit;
}

const std::vector<cv::Mat>& RcnnSegmenter::look_at(const cv::Mat& image, cv::Size scaled) {
  // The last step of scaling is in f32, as torchvision's. A large photo is first averaged down.
  cv::Mat source = image;
  if (image.cols > 4 * scaled.width) {
    source = cv::Mat();
    resize_image(image, source, scaled * 2);
  }
  source.convertTo(source, CV_32F);
  cv::Mat picture;
  resize_image(source, picture, scaled);
  picture_ = scaled;
  return levels_ = image_engine_.run(standardise(picture));
}

ProposalMaps RcnnSegmenter::score_anchors() {
  ProposalMaps maps;
  for (std::size_t i = 0; i < levels_.size(); ++i)
    maps.push_back(level_engines_[i].run(levels_[i]));
  return maps;
}

std::vector<cv::Mat> RcnnSegmenter::score_regions(const std::vector<Box>& regions) {
  cv::Mat batch =
      cv::Mat::zeros(kRegionsAtOnce, kRegionCells * kRegionCells * kPyramidChannels, CV_32F);
  std::vector<cv::Mat> outputs(2);
  for (int first = 0; first < std::ssize(regions); first += kRegionsAtOnce) {
    const int count = std::min(kRegionsAtOnce, static_cast<int>(regions.size()) - first);
    for (int i = 0; i < count; ++i)
      align_region(levels_, regions[first + i], kRegionCells, batch.ptr<float>(i));
    for (std::size_t i = 0; const cv::Mat& output : region_engine_.run(batch)) {
      outputs[i++].push_back(output.reshape(1).rowRange(0, count));
    }
  }
  return outputs;
}

std::vector<Candidate> RcnnSegmenter::find_boxes(double min_score) {
  const Pyramid pyramid(levels_.front().size() * Pyramid::stride(0));
  const std::vector<Box> regions = propose_regions(pyramid, score_anchors(), picture_, kProposals);
  const std::vector<cv::Mat> outputs = score_regions(regions);
  const cv::Mat scores = softmax_of_rows(outputs[kLogitOutput]);

  std::vector<Candidate> found;
  for (int column = 1; column < scores.cols; ++column) {
    std::vector<ScoredBox> boxes;
    for (int row = 0; row < scores.rows; ++row) {
      const float score = scores.at<float>(row, column);
      if (!(round_score(score) >= std::max(min_score, kLeastScore))) continue;
      const Box box = clip_box(
          kRegionCoder.decode(outputs[kDeltaOutput].ptr<float>(row, 4 * column), regions[row]),
          picture_);
      if (box.width >= kMinSide && box.height >= kMinSide) boxes.push_back({box, score});
    }
    for (const auto& [box, score] : suppress_overlaps(std::move(boxes), kSameFruitIou))
      found.push_back({box, score, column - 1});
  }
  return found;
}

const cv::Mat& RcnnSegmenter::mask_logits(const Box& box) {
  cv::Mat cells(kMaskCells, kMaskCells, CV_32FC(kPyramidChannels));
  align_region(levels_, box, kMaskCells, cells.ptr<float>());
  return mask_engine_.run(cells).front();
}

}  // namespace lyco
