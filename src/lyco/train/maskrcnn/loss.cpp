#include "lyco/train/maskrcnn/loss.h"

#include <ATen/core/grad_mode.h>
#include <tbb/parallel_for.h>

#include "lyco/net/maskrcnn/network.h"
#include "lyco/net/maskrcnn/proposals.h"
#include "lyco/net/maskrcnn/roi_align.h"

namespace lyco {
namespace {

constexpr double kSmoothWithin = 1.0 / 9;

at::Tensor standardised_batch(const std::vector<Example>& images, at::Device device) {
  std::vector<cv::Mat> inputs(images.size());
  std::ranges::transform(images, inputs.begin(), standardise, &Example::image);
  return stack_images(inputs, device);
}

/// `values` as a tensor on the device of `other`.
template <typename Value>
at::Tensor beside(const at::Tensor& other, const std::vector<Value>& values) {
  return send(at::tensor(values), other.device());
}

at::Tensor cells_of(const std::vector<at::Tensor>& levels) {
  std::vector<at::Tensor> cells(levels.size());
  std::ranges::transform(levels, cells.begin(), [](const at::Tensor& level) {
    return level.permute({0, 2, 3, 1}).flatten(1, 2);
  });
  return at::cat(cells, 1).flatten(0, 1).to(at::kFloat);
}

/// Carries out `sums` on `cells`, and returns them as a batch of maps of `side` by `side`.
at::Tensor sum_cells(const at::Tensor& cells, const CellSums& sums, int side) {
  constexpr int kSum = 0;
  const at::Tensor rows = std::get<0>(at::embedding_bag(
      cells, beside(cells, sums.cells), beside(cells, sums.starts), /*scale_grad_by_freq=*/false,
      kSum,
      /*sparse=*/false, beside(cells, sums.weights), /*include_last_offset=*/true));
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
    return at::smooth_l1_loss(output.reshape({-1, 4}).index_select(0, beside(output, groups)),
                              beside(output, deltas).view({-1, 4}), at::Reduction::Sum,
                              kSmoothWithin) /
           output.size(0);
  }
};

}  // namespace

RcnnBatch::RcnnBatch(std::vector<Example> examples, const SampleSizes& sizes, at::Device device,
                     Random& random)
    : images(std::move(examples)),
      input(standardised_batch(images, device)),
      pyramid({static_cast<int>(input.size(3)), static_cast<int>(input.size(2))}) {
  for (const Example& image : images)
    samples.push_back({.anchors = sample_anchors(pyramid, image.targets, sizes, random)});
}

RcnnPass::RcnnPass(const Model& model, const TorchWeights& weights, const RcnnBatch& batch,
                   const ForwardOptions& options)
    : model_(&model),
      weights_(&weights),
      batch_(&batch),
      options_(&options),
      levels_(forward(model.image_graph, weights, batch.input, options)),
      cells_(cells_of(levels_)) {}

std::vector<at::Tensor> RcnnPass::run(const Graph& graph, const at::Tensor& input,
                                      bool padded) const {
  ForwardOptions options = *options_;
  options.padded = padded;
  std::vector<at::Tensor> outputs = forward(graph, *weights_, input, options);
  for (at::Tensor& output : outputs) output = output.to(at::kFloat);
  return outputs;
}

/// Non-maximum suppression is a chain of small decisions, so it runs on the cores on any device.
std::vector<RcnnSample> RcnnPass::draw_samples(const SampleSizes& sizes, Random& random) const {
  const at::NoGradGuard no_gradients;
  const std::vector<Example>& images = batch_->images;
  std::vector<ProposalMaps> maps(images.size());
  for (const at::Tensor& level : levels_) {
    const std::vector<at::Tensor> outputs = run(model_->proposal_graph, level);
    const at::Tensor logits = outputs[kLogitOutput].cpu();
    const at::Tensor deltas = outputs[kDeltaOutput].cpu();
    for (std::int64_t i = 0; i < std::ssize(maps); ++i)
      maps[i].push_back({copy_to_mat(logits, i), copy_to_mat(deltas, i)});
  }
  std::vector<std::vector<Box>> proposals(images.size());
  tbb::parallel_for(std::size_t{0}, images.size(), [&](std::size_t i) {
    proposals[i] =
        propose_regions(batch_->pyramid, maps[i], images[i].image.size(), sizes.proposals);
  });
  std::vector<RcnnSample> samples = batch_->samples;
  for (std::size_t i = 0; i < images.size(); ++i)
    samples[i].regions = sample_regions(proposals[i], images[i].targets, sizes, random);
  return samples;
}

RcnnLosses RcnnPass::losses(const std::vector<RcnnSample>& samples) const {
  const at::Tensor none = cells_.new_zeros({});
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
      add_surroundings(batch_->pyramid, number, first_cell(i), surroundings);
      groups.push_back(kAnchorsPerCell * std::ssize(groups) + number % kAnchorsPerCell);
      on_fruit.push_back(target == kBackground ? 0 : 1);
      if (target == kBackground) continue;
      boxes.add(groups.back(), kAnchorCoder.encode(batch_->images[i].targets[target].box,
                                                   batch_->pyramid.anchor(number)));
    }
  }
  if (groups.empty()) return;
  const std::vector<at::Tensor> outputs =
      run(model_->proposal_graph, sum_cells(cells_, surroundings, 3), /*padded=*/false);
  losses.objectness = at::binary_cross_entropy_with_logits(
      outputs[kLogitOutput].flatten().index_select(0, beside(cells_, groups)),
      beside(cells_, on_fruit));
  losses.anchor_box = boxes.loss(outputs[kDeltaOutput]);
}

void RcnnPass::add_region_losses(const std::vector<RcnnSample>& samples, RcnnLosses& losses) const {
  const std::int64_t outputs_per_region = std::ssize(model_->classes) + 1;
  CellSums bins;
  std::vector<std::int64_t> classes;
  BoxTargets boxes;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const RcnnSample::Region& region : samples[i].regions) {
      add_region(batch_->pyramid, region.box, kRegionCells, first_cell(i), bins);
      classes.push_back(0);
      if (region.target == kBackground) continue;
      const Target& target = batch_->images[i].targets[region.target];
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
  const std::vector<at::Tensor> outputs = run(model_->region_graph, regions);
  losses.classes = at::cross_entropy_loss(by_cell(outputs[kLogitOutput]), beside(cells_, classes));
  losses.region_box = boxes.loss(by_cell(outputs[kDeltaOutput]));
}

at::Tensor RcnnPass::mask_loss(const std::vector<RcnnSample>& samples) const {
  CellSums bins;
  std::vector<std::int64_t> channels;
  std::vector<std::pair<const Example*, const RcnnSample::Region*>> regions;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Example& image = batch_->images[i];
    for (const RcnnSample::Region& region : samples[i].regions) {
      if (!region.with_mask) continue;
      add_region(batch_->pyramid, region.box, kMaskCells, first_cell(i), bins);
      channels.push_back(image.targets[region.target].class_index + 1);
      regions.emplace_back(&image, &region);
    }
  }
  if (regions.empty()) return cells_.new_zeros({});
  const at::Tensor logits = run(model_->mask_graph, sum_cells(cells_, bins, kMaskCells)).front();
  std::vector<cv::Mat> wanted(regions.size());
  tbb::parallel_for(std::size_t{0}, regions.size(), [&](std::size_t i) {
    const auto [image, region] = regions[i];
    wanted[i] = mask_target(image->targets[region->target], region->box, 2 * kMaskCells,
                            image->image.size());
  });
  return at::binary_cross_entropy_with_logits(
      logits.take_along_dim(beside(cells_, channels).view({-1, 1, 1, 1}), 1),
      send(stack_images(wanted), logits.device()));
}

}  // namespace lyco
