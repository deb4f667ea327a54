#pragma once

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
  MaskWindow mask_window_;
  int box_stride_;
  int feature_stride_;
  int input_multiple_;
  Engine image_engine_;
  Engine mask_engine_;  ///< On one core: a window is too small for more, or for a GPU.
};

}  // namespace lyco
