#pragma once

#include "lyco/detect/candidates.h"
#include "lyco/detect/segmenter.h"
#include "lyco/engine/engine.h"
#include "lyco/net/maskrcnn/proposals.h"

namespace lyco {

/// Runs Mask R-CNN as torchvision does, but with no limit on the number of fruit. Its stages are
/// open, so that each can be checked alone; boxes are in the pixels of the scaled picture.
class RcnnSegmenter : public Segmenter {
 public:
  RcnnSegmenter(const Model& model, const Backend& backend);

  std::unique_ptr<Segmenter> clone() const override {
    return std::make_unique<RcnnSegmenter>(*this);
  }
  std::vector<Detection> segment(const cv::Mat& image, cv::Size scaled, double min_score,
                                 Sizes sizes) override;

  bool suppresses_within_classes() const override { return true; }

  /// The pyramid's maps, which the other stages then work on.
  const std::vector<cv::Mat>& look_at(const cv::Mat& image, cv::Size scaled);
  ProposalMaps score_anchors();
  /// The HeadOutputs, with a row for each region.
  std::vector<cv::Mat> score_regions(const std::vector<Box>& regions);
  /// The two stages above, then the boxes of each class that reach `min_score` and survive NMS.
  std::vector<Candidate> find_boxes(double min_score);
  /// With a channel for the background and one for each class.
  const cv::Mat& mask_logits(const Box& box);

 private:
  Engine image_engine_;
  std::vector<Engine> level_engines_;
  Engine region_engine_;
  Engine mask_engine_;
  cv::Size picture_;
  std::vector<cv::Mat> levels_;
};

}  // namespace lyco
