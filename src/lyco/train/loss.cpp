#include "lyco/train/loss.h"

#include <algorithm>

#include "lyco/train/assign.h"
#include "lyco/train/augment.h"

namespace lyco {
namespace {

constexpr double kScoreWeight = 2;
constexpr double kBoxWeight = 2;
constexpr double kClassWeight = 0.8;
constexpr double kMaskWeight = 2;
constexpr double kDiceWeight = 1;
constexpr int kUnknownClass = -1;
constexpr std::size_t kWindowsPerBatch = 16;
/// The deviation of a training window's sides from the true box, as a share of its size.
constexpr double kWindowJitter = 0.05;

/// What the dense head should give for a batch. Cells are numbered through all its crops.
struct DenseTargets {
  std::vector<float> quality;  ///< For every cell.
  std::vector<float> counts;   ///< For every cell: 0 in a crowd region, else 1.
  std::vector<std::int64_t> positives;
  std::vector<float> distances;  ///< Four for each positive, in strides.
  std::vector<std::int64_t> classes;

  void add_crop(const cv::Mat& boxes, int stride, const std::vector<Target>& targets) {
    const std::int64_t first = std::ssize(quality);
    for (int y = 0; y < boxes.rows; ++y) {
      for (int x = 0; x < boxes.cols; ++x) {
        const auto hides = [&](const Target& t) {
          return t.crowd && t.box.contains(cell_centre(x, y, stride));
        };
        counts.push_back(std::ranges::any_of(targets, hides) ? 0 : 1);
      }
    }
    quality.resize(counts.size());
    for (const Assignment& assigned : assign_cells(boxes, stride, targets)) {
      const std::int64_t cell =
          first + std::int64_t{assigned.cell.y} * boxes.cols + assigned.cell.x;
      quality[cell] = assigned.quality;
      counts[cell] = 1;
      positives.push_back(cell);
      const Target& target = targets[assigned.target];
      classes.push_back(target.class_shows ? target.class_index : kUnknownClass);
      const Box& box = target.box;
      const auto [x, y] = cell_centre(assigned.cell.x, assigned.cell.y, stride);
      for (const double distance : {x - box.x, y - box.y, box.right() - x, box.bottom() - y}) {
        distances.push_back(static_cast<float>(distance / stride));
      }
    }
  }
};

/// One less the generalised IoU of boxes given as distances from the same points.
at::Tensor giou_loss(const at::Tensor& predicted, const at::Tensor& wanted) {
  const auto area = [](const at::Tensor& distances) {
    const at::Tensor sides = (distances.slice(1, 0, 2) + distances.slice(1, 2, 4)).clamp_min(0);
    return sides.select(1, 0) * sides.select(1, 1);
  };
  const at::Tensor shared = area(at::minimum(predicted, wanted));
  const at::Tensor either = area(predicted) + area(wanted) - shared;
  return 2 - shared / either - either / area(at::maximum(predicted, wanted));
}

/// Quality focal loss (Li et al. 2020), summed.
at::Tensor score_loss(const at::Tensor& logits, const at::Tensor& quality,
                      const at::Tensor& counts) {
  const at::Tensor entropy =
      at::binary_cross_entropy_with_logits(logits, quality, {}, {}, at::Reduction::None);
  return (entropy * (logits.sigmoid() - quality).square() * counts).sum();
}

/// The score, box and class losses.
std::vector<at::Tensor> dense_losses(const std::vector<at::Tensor>& maps, int stride,
                                     const std::vector<Example>& crops) {
  DenseTargets targets;
  for (std::int64_t i = 0; const Example& crop : crops) {
    targets.add_crop(copy_to_mat(maps[kBoxOutput], i++), stride, crop.targets);
  }
  const at::Tensor quality = at::tensor(targets.quality);
  const at::Tensor positives = at::tensor(targets.positives);
  // At least one fruit's worth, so that a batch without fruit does not weigh more than others.
  const at::Tensor total = quality.sum().clamp_min(4);
  const at::Tensor share = quality.index_select(0, positives) / total;

  const at::Tensor cells = by_cell(maps[kBoxOutput]);
  const at::Tensor distances =
      cells.index_select(0, positives).slice(1, 1).clamp_max(kMaxLogDistance).exp();
  const at::Tensor class_entropy =
      at::cross_entropy_loss(by_cell(maps[kClassOutput]).index_select(0, positives),
                             at::tensor(targets.classes), {}, at::Reduction::None, kUnknownClass);
  return {
      kScoreWeight * score_loss(cells.select(1, 0), quality, at::tensor(targets.counts)) / total,
      kBoxWeight *
          (giou_loss(distances, at::tensor(targets.distances).view({-1, 4})) * share).sum(),
      kClassWeight * (class_entropy * share).sum()};
}

Box jitter(const Box& box, Random& random) {
  const auto near = [&](double x, double y) {
    return cv::Point2d{x + random.normal(kWindowJitter * box.width),
                       y + random.normal(kWindowJitter * box.height)};
  };
  const cv::Point2d top_left = near(box.x, box.y);
  return Box::between(top_left, near(box.right(), box.bottom()));
}

/// A fixed number of outlined fruit, some of them again where there are fewer, for each crop.
std::vector<std::vector<const Target*>> choose_outlined(const std::vector<Example>& crops,
                                                        Random& random) {
  std::vector<std::pair<std::size_t, const Target*>> all;
  for (std::size_t i = 0; i < crops.size(); ++i) {
    for (const Target& target : crops[i].targets) {
      if (target.outlined && !target.crowd) all.emplace_back(i, &target);
    }
  }
  random.shuffle(all);
  std::vector<std::vector<const Target*>> chosen(crops.size());
  for (std::size_t i = 0; i < kWindowsPerBatch && !all.empty(); ++i) {
    const auto [crop, target] = all[i % all.size()];
    chosen[crop].push_back(target);
  }
  return chosen;
}

/// It weighs a sliver of a fruit as much as a whole one.
at::Tensor dice_loss(const at::Tensor& found, const at::Tensor& wanted) {
  const auto total = [](const at::Tensor& windows) { return windows.sum({1, 2, 3}); };
  return (total((found - wanted).square()) / (total(found.square() + wanted.square()) + 1)).mean();
}

at::Tensor mask_loss(const Model& model, const TorchWeights& weights, const at::Tensor& features,
                     const std::vector<Example>& crops, const ForwardOptions& options,
                     Random& random) {
  const double to_features = 1.0 / model.stride_of(kFeatureOutput);
  const int cells = model.mask_window.cells;
  const std::vector<at::Tensor> crop_features = features.split(1);
  std::vector<at::Tensor> inputs;
  std::vector<cv::Mat> wanted;
  for (std::size_t i = 0; const auto& targets : choose_outlined(crops, random)) {
    std::vector<Box> windows;
    for (const Target* target : targets) {
      const Box window = model.mask_window.around(jitter(target->box, random));
      windows.push_back(window.scaled(to_features, to_features));
      wanted.push_back(coverage_in_window(*target, window, cells));
    }
    if (!windows.empty()) inputs.push_back(cut_windows(crop_features[i], windows, cells));
    ++i;
  }
  if (inputs.empty()) return at::zeros({});
  const at::Tensor logits = forward(model.mask_graph, weights, at::cat(inputs), options).front();
  const at::Tensor truth = stack_images(wanted);
  return kMaskWeight * at::binary_cross_entropy_with_logits(logits, truth) +
         kDiceWeight * dice_loss(logits.sigmoid(), truth);
}

}  // namespace

at::Tensor compute_losses(const Model& model, const TorchWeights& weights,
                          const std::vector<Example>& crops, const ForwardOptions& options,
                          Random& random) {
  std::vector<cv::Mat> images(crops.size());
  std::ranges::transform(crops, images.begin(), &Example::image);
  const std::vector<at::Tensor> maps =
      forward(model.image_graph, weights, stack_images(images), options);
  std::vector<at::Tensor> losses = dense_losses(maps, model.stride_of(kBoxOutput), crops);
  losses.push_back(mask_loss(model, weights, maps[kFeatureOutput], crops, options, random));
  return at::stack(losses);
}

}  // namespace lyco
