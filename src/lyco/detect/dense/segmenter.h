#pragma once

#include <span>

#include "lyco/detect/candidates.h"
#include "lyco/detect/segmenter.h"
#include "lyco/engine/engine.h"

namespace lyco {

/// Runs a model with a dense head, such as `fast`.
class DenseSegmenter : public Segmenter {
 public:
  DenseSegmenter(const Model& model, const Backend& backend);

  std::unique_ptr<Segmenter> clone() const override {
    return std::make_unique<DenseSegmenter>(*this);
  }
  std::vector<Detection> segment(const cv::Mat& image, cv::Size scaled, double min_score,
                                 Sizes sizes) override;

 private:
  /// What the image graph made of one image. It lasts until the next look.
  struct Look {
    std::vector<Candidate> candidates;
    cv::Mat features;
    cv::Size2d scaled;
    cv::Size full;
  };

  Look look_at(const cv::Mat& input, cv::Size2d scaled, cv::Size full);
  std::vector<Detection> fruit_in(Look look, double min_score);
  /// Gives each of `fruit` the mask and the final score of its candidate.
  void outline(std::span<const Candidate> candidates, const Look& look, Engine& engine,
               std::span<Detection> fruit) const;

  MaskWindow mask_window_;
  DenseRules rules_;
  std::vector<int> kinds_;  ///< Of the classes.
  int box_stride_;
  int feature_stride_;
  int input_multiple_;
  Engine image_engine_;
  /// One for each core: a window is too small to share, or for a GPU.
  std::vector<Engine> mask_engines_;
};

}  // namespace lyco
