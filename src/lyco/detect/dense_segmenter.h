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
  std::vector<Fruit> segment(const cv::Mat& image, cv::Size scaled, double min_score) override;

 private:
  /// What the image graph made of one image.
  struct Look {
    cv::Mat features;
    cv::Size scaled;
    cv::Size full;
  };

  /// Gives each of `fruit` the mask and the final score of its candidate.
  void outline(std::span<const Candidate> candidates, const Look& look, Engine& engine,
               std::span<Fruit> fruit) const;

  MaskWindow mask_window_;
  int box_stride_;
  int feature_stride_;
  int input_multiple_;
  Engine image_engine_;
  /// One for each core: a window is too small to share, or for a GPU.
  std::vector<Engine> mask_engines_;
};

}  // namespace lyco
