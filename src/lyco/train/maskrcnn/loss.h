#pragma once

#include "lyco/train/maskrcnn/sample.h"
#include "lyco/train/torch_network.h"

namespace lyco {

/// Mask R-CNN's losses, each as torchvision defines it.
struct RcnnLosses {
  at::Tensor objectness;
  at::Tensor anchor_box;
  at::Tensor classes;
  at::Tensor region_box;
  at::Tensor mask;

  /// In the order of kLossNames.
  at::Tensor stacked() const {
    return at::stack({objectness, anchor_box + region_box, classes, mask});
  }
};

/// Images of one size for Mask R-CNN, with all that does not depend on the weights.
struct RcnnBatch {
  RcnnBatch(std::vector<Example> examples, const SampleSizes& sizes, at::Device device,
            Random& random);

  std::vector<Example> images;
  at::Tensor input;
  Pyramid pyramid;
  std::vector<RcnnSample> samples;  ///< For each image, without its regions.
};

/// Mask R-CNN on a batch, with gradients. All arguments outlive it.
class RcnnPass {
 public:
  /// Runs the image graph.
  RcnnPass(const Model& model, const TorchWeights& weights, const RcnnBatch& batch,
           const ForwardOptions& options);

  /// Proposes regions, and completes the batch's samples with some of them.
  std::vector<RcnnSample> draw_samples(const SampleSizes& sizes, Random& random) const;
  RcnnLosses losses(const std::vector<RcnnSample>& samples) const;

 private:
  void add_anchor_losses(const std::vector<RcnnSample>& samples, RcnnLosses& losses) const;
  void add_region_losses(const std::vector<RcnnSample>& samples, RcnnLosses& losses) const;
  /// The outputs of `graph`, in f32.
  std::vector<at::Tensor> run(const Graph& graph, const at::Tensor& input,
                              bool padded = true) const;
  at::Tensor mask_loss(const std::vector<RcnnSample>& samples) const;
  std::int64_t first_cell(std::size_t image) const {
    return static_cast<std::int64_t>(image) * batch_->pyramid.cell_count();
  }

  const Model* model_;
  const TorchWeights* weights_;
  const RcnnBatch* batch_;
  const ForwardOptions* options_;
  std::vector<at::Tensor> levels_;
  at::Tensor cells_;  ///< [cell, channel], through the pyramids of all images.
};

}  // namespace lyco
