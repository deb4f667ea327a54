#include "lyco/train/rcnn_loss.h"

#include <ATen/core/grad_mode.h>

#include "lyco/net/maskrcnn.h"
#include "lyco/net/proposals.h"
#include "lyco/net/roi_align.h"

namespace lyco {
namespace {

constexpr double kSmoothWithin = 1.0 / 9;

at::Tensor standardised_batch(const std::vector<Example>& images) {
  std::vector<cv::Mat> inputs(images.size());
  std::ranges::transform(images, inputs.begin(), standardise, &Example::image);
  return stack_images(inputs);
}

at::Tensor cells_of(const std::vector<at::Tensor>& levels) {
  std::vector<at::Tensor> cells(levels.size());
  std::ranges::transform(levels, cells.begin(), [](const at::Tensor& level) {
    return level.permute({0, 2, 3, 1}).flatten(1, 2);
  });
  return at::cat(cells, 1).flatten(0, 1);
}

/// Carries out `sums` on `cells`, and returns them as a batch of maps of `side` by `side`.
at::Tensor sum_cells(const at::Tensor& cells, const CellSums& sums, int side) {
  constexpr int kSum = 0;
  const at::Tensor rows = std::get<0>(at::embedding_bag(
      cells, at::tensor(sums.cells), at::tensor(sums.starts), /*scale_grad_by_freq=*/false, kSum,
      /*sparse=*/false, at::tensor(sums.weights), /*include_last_offset=*/true));
  return rows.view({-1, side, side, cells.size(1)}).permute({0, 3, 1, 2});
}

/// The 3x3 cells around an anchor's, with zeros beyond the map.
void add_surroundings(const Pyramid& pyramid, int anchor, std::int64_t first_cell, CellSums& sums) {
  const auto [level, centre] = pyramid.cell(anchor / kAnchorsPerCell);
  for (int i = 0; i < 9; ++i) {
    const cv::Point place = centre + cv::Point(i % 3 - 1, i / 3 - 1);
    if (cv::Rect({}, pyramid.size(level)).contains(place)) {
      sums.cells.push_back(first_cell + pyramid.number_of({level, place}));
      sums.weights.push_back(1);
    }
    sums.starts.push_back(std::ssize(sums.cells));
  }
}

/// What a head's box output should give, for those of its groups of four that lie on fruit.
struct BoxTargets {
  std::vector<std::int64_t> groups;
  std::vector<float> deltas;

  void add(std::int64_t group, const std::array<float, 4>& wanted) {
    groups.push_back(group);
    deltas.insert(deltas.end(), wanted.begin(), wanted.end());
  }
  /// `output` has a row for each member of the sample, fruit or not.
  at::Tensor loss(const at::Tensor& output) const {
    return at::smooth_l1_loss(output.reshape({-1, 4}).index_select(0, at::tensor(groups)),
                              at::tensor(deltas).view({-1, 4}), at::Reduction::Sum, kSmoothWithin) /
           output.size(0);
  }
};

}  // namespace

RcnnPass::RcnnPass(const Model& model, const TorchWeights& weights,
                   const std::vector<Example>& images, const ForwardOptions& options)
    : model_(&model),
      weights_(&weights),
      images_(&images),
      options_(&options),
      levels_(forward(model.image_graph, weights, standardised_batch(images), options)),
      pyramid_(
          cv::Size(static_cast<int>(levels_[0].size(3)), static_cast<int>(levels_[0].size(2))) *
          Pyramid::stride(0)),
      cells_(cells_of(levels_)) {}

std::vector<RcnnSample> RcnnPass::draw_samples(const SampleSizes& sizes, Random& random) const {
  const at::NoGradGuard no_gradients;
  std::vector<ProposalMaps> maps(images_->size());
  for (const at::Tensor& level : levels_) {
    const std::vector<at::Tensor> outputs =
        forward(model_->proposal_graph, *weights_, level, *options_);
    for (std::int64_t i = 0; ProposalMaps& of_image : maps) {
      of_image.push_back(
          {copy_to_mat(outputs[kLogitOutput], i), copy_to_mat(outputs[kDeltaOutput], i)});
      ++i;
    }
  }
  std::vector<RcnnSample> samples;
  for (std::size_t i = 0; const auto& [image, targets] : *images_) {
    samples.push_back(
        draw_sample(pyramid_, propose_regions(pyramid_, maps[i++], image.size(), sizes.proposals),
                    targets, sizes, random));
  }
  return samples;
}

RcnnLosses RcnnPass::losses(const std::vector<RcnnSample>& samples) const {
  const at::Tensor none = at::zeros({});
  RcnnLosses losses{none, none, none, none, mask_loss(samples)};
  add_anchor_losses(samples, losses);
  add_region_losses(samples, losses);
  return losses;
}

/// Only the sampled anchors have a loss, so the proposal graph runs again on their surroundings
/// alone. Its gradients then cost next to nothing, where whole maps would cost a fifth of a step.
void RcnnPass::add_anchor_losses(const std::vector<RcnnSample>& samples, RcnnLosses& losses) const {
  CellSums surroundings;
  std::vector<std::int64_t> groups;
  std::vector<float> on_fruit;
  BoxTargets boxes;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const auto [number, target] : samples[i].anchors) {
      add_surroundings(pyramid_, number, first_cell(i), surroundings);
      groups.push_back(kAnchorsPerCell * std::ssize(groups) + number % kAnchorsPerCell);
      on_fruit.push_back(target == kBackground ? 0 : 1);
      if (target == kBackground) continue;
      boxes.add(groups.back(),
                kAnchorCoder.encode(images_->at(i).targets[target].box, pyramid_.anchor(number)));
    }
  }
  if (groups.empty()) return;
  ForwardOptions unpadded = *options_;
  unpadded.padded = false;
  const std::vector<at::Tensor> outputs =
      forward(model_->proposal_graph, *weights_, sum_cells(cells_, surroundings, 3), unpadded);
  losses.objectness = at::binary_cross_entropy_with_logits(
      outputs[kLogitOutput].flatten().index_select(0, at::tensor(groups)), at::tensor(on_fruit));
  losses.anchor_box = boxes.loss(outputs[kDeltaOutput]);
}

void RcnnPass::add_region_losses(const std::vector<RcnnSample>& samples, RcnnLosses& losses) const {
  const std::int64_t outputs_per_region = std::ssize(model_->classes) + 1;
  CellSums bins;
  std::vector<std::int64_t> classes;
  BoxTargets boxes;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const RcnnSample::Region& region : samples[i].regions) {
      add_region(pyramid_, region.box, kRegionCells, first_cell(i), bins);
      classes.push_back(0);
      if (region.target == kBackground) continue;
      const Target& target = images_->at(i).targets[region.target];
      classes.back() = target.class_index + 1;
      boxes.add((std::ssize(classes) - 1) * outputs_per_region + classes.back(),
                kRegionCoder.encode(target.box, region.box));
    }
  }
  if (classes.empty()) return;
  // The regions are the cells of one map: as a batch, each would read all the weights anew.
  const at::Tensor regions = by_cell(sum_cells(cells_, bins, kRegionCells))
                                 .view({1, 1, std::ssize(classes), -1})
                                 .permute({0, 3, 1, 2});
  const std::vector<at::Tensor> outputs =
      forward(model_->region_graph, *weights_, regions, *options_);
  losses.classes = at::cross_entropy_loss(by_cell(outputs[kLogitOutput]), at::tensor(classes));
  losses.region_box = boxes.loss(by_cell(outputs[kDeltaOutput]));
}

at::Tensor RcnnPass::mask_loss(const std::vector<RcnnSample>& samples) const {
  CellSums bins;
  std::vector<std::int64_t> channels;
  std::vector<cv::Mat> wanted;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto& [image, targets] = images_->at(i);
    for (const auto& [box, target, with_mask] : samples[i].regions) {
      if (!with_mask) continue;
      add_region(pyramid_, box, kMaskCells, first_cell(i), bins);
      channels.push_back(targets[target].class_index + 1);
      wanted.push_back(mask_target(targets[target], box, 2 * kMaskCells, image.size()));
    }
  }
  if (wanted.empty()) return at::zeros({});
  const at::Tensor logits =
      forward(model_->mask_graph, *weights_, sum_cells(cells_, bins, kMaskCells), *options_)
          .front();
  return at::binary_cross_entropy_with_logits(
      logits.take_along_dim(at::tensor(channels).view({-1, 1, 1, 1}), 1), stack_images(wanted));
}

}  // namespace lyco
