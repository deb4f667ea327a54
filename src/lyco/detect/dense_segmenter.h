#pragma once

#include "lyco/detect/segmenter.h"
#include "lyco/engine/engine.h"

namespace lyco {

/// Runs a model with a dense head, such as `fast`.
class DenseSegmenter : public Segmenter {
 public:
  DenseSegmenter(const Model& model, Precision precision);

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
  Engine mask_engine_;
};

}  // namespace lyco
