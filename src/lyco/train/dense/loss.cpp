#include "lyco/train/dense/loss.h"

#include <algorithm>

#include "lyco/train/data/views.h"

namespace lyco {
namespace {

constexpr double kScoreWeight = 2;
constexpr double kBoxWeight = 2;
constexpr double kClassWeight = 0.8;
constexpr double kMaskWeight = 2;
constexpr double kDiceWeight = 1;
/// Of a cell that sees something smaller than its set's labels reach.
constexpr double kDoubtfulWeight = 0.2;
/// A batch has so many windows for each kPixelsPerWindows, so that the mask head sees few shapes.
constexpr std::size_t kWindows = 16;
constexpr std::size_t kPixelsPerWindows = 300'000;
constexpr double kWellOutlinedSize = 36;
/// The deviation of a training window's sides from the true box, as a share of its size.
constexpr double kWindowJitter = 0.05;

/// In a crowd region, that size is infinite.
at::Tensor doubts_by_cell(const std::vector<Example>& crops, int stride) {
  const cv::Size grid = crops.front().image.size() / stride;
  std::vector<float> sizes(crops.size() * grid.area());
  for (float* first = sizes.data(); const Example& crop : crops) {
    const cv::Mat_<float> map(grid.height, grid.width, first);
    const auto set = [&](const Box& box, double size) {
      const cv::Rect cells(cv::Point(cv::Point2d(box.x, box.y) / stride),
                           cv::Point(cv::Point2d(box.right(), box.bottom()) / stride));
      map(cells & cv::Rect({}, grid)) = static_cast<float>(size / stride);
    };
    for (const Doubt& doubt : crop.doubts) set(doubt.area, doubt.size);
    for (const Target& target : crop.targets) set(target.box, target.crowd ? INFINITY : 0);
    first += grid.area();
  }
  return at::tensor(sizes);
}

/// For each of the box map's `cells`, how far it can be trusted that what it sees is no fruit.
at::Tensor trust_in_background(const at::Tensor& cells, const at::Tensor& doubts) {
  const at::Tensor sizes = cells.detach().slice(1, 1).exp().unflatten(1, {2, 2}).sum(1).amax(1);
  return at::where(sizes < doubts, kDoubtfulWeight, 1.0) * doubts.isfinite();
}

struct Overlap {
  at::Tensor iou;
  at::Tensor generalised;  ///< GIoU.
};

/// Of boxes that are given, along the last axis, as distances from the same points.
Overlap overlap_of(const at::Tensor& predicted, const at::Tensor& wanted) {
  const auto area = [](const at::Tensor& distances) {
    const std::vector<at::Tensor> sides =
        distances.unflatten(-1, {2, 2}).sum(-2).clamp_min(0).unbind(-1);
    return sides[0] * sides[1];
  };
  const at::Tensor shared = area(at::minimum(predicted, wanted));
  const at::Tensor either = area(predicted) + area(wanted) - shared;
  const at::Tensor iou = shared / either;
  return {iou, iou + either / area(at::maximum(predicted, wanted)) - 1};
}

/// Quality focal loss (Li et al. 2020), summed.
at::Tensor score_loss(const at::Tensor& logits, const at::Tensor& quality,
                      const at::Tensor& weights) {
  const at::Tensor entropy =
      at::binary_cross_entropy_with_logits(logits, quality, {}, {}, at::Reduction::None);
  return (entropy * (logits.sigmoid() - quality).square() * weights).sum();
}

/// The score, box and class losses.
std::vector<at::Tensor> dense_losses(const std::vector<at::Tensor>& maps,
                                     const CandidateCells& candidates, const at::Tensor& doubts) {
  const at::Tensor cells = by_cell(maps[kBoxOutput]).to(at::kFloat);
  const at::Tensor numbers = candidates.cells.flatten();
  const at::Tensor own = cells.index_select(0, numbers).unflatten(0, candidates.cells.sizes());
  const Overlap overlap =
      overlap_of(own.slice(2, 1).clamp_max(kMaxLogDistance).exp(), candidates.distances);
  const at::Tensor quality = assign_cells(candidates, own.detach().select(2, 0).sigmoid(),
                                          overlap.iou.detach(), cells.size(0));

  const at::Tensor weighted = quality * candidates.emphasis;
  // At least one fruit's worth, so that a batch without fruit does not weigh more than others.
  const at::Tensor total = weighted.sum().clamp_min(4);
  const auto largest = [&](const at::Tensor& of_cells, const at::Tensor& of_candidates) {
    return of_cells.scatter_reduce(0, numbers, of_candidates.flatten(), "amax");
  };
  const at::Tensor scores = score_loss(cells.select(1, 0), largest(at::zeros_like(doubts), quality),
                                       largest(trust_in_background(cells, doubts),
                                               (quality > 0) * candidates.emphasis.clamp_min(1)));
  const at::Tensor class_entropy =
      at::cross_entropy_loss(by_cell(maps[kClassOutput]).to(at::kFloat).index_select(0, numbers),
                             candidates.classes.unsqueeze(1).expand_as(quality).flatten(), {},
                             at::Reduction::None, kUnknownClass);
  return {kScoreWeight * scores / total,
          kBoxWeight * ((1 - overlap.generalised) * weighted).sum() / total,
          kClassWeight * (class_entropy * weighted.flatten()).sum() / total};
}

Box jitter(const Box& box, Random& random) {
  const auto near = [&](double x, double y) {
    return cv::Point2d{x + random.normal(kWindowJitter * box.width),
                       y + random.normal(kWindowJitter * box.height)};
  };
  const cv::Point2d top_left = near(box.x, box.y);
  return Box::between(top_left, near(box.right(), box.bottom()));
}

/// It weighs a sliver of a fruit as much as a whole one.
at::Tensor dice_loss(const at::Tensor& found, const at::Tensor& wanted) {
  const auto total = [](const at::Tensor& windows) { return windows.sum({1, 2, 3}); };
  return (total((found - wanted).square()) / (total(found.square() + wanted.square()) + 1)).mean();
}

}  // namespace

DenseBatch::DenseBatch(const Model& model, const std::vector<Example>& crops, at::Device device,
                       Random& random)
    : model_(&model),
      device_(device),
      doubts_(doubts_by_cell(crops, model.stride_of(kBoxOutput))),
      candidates_(find_candidate_cells(crops, model.stride_of(kBoxOutput))) {
  std::vector<cv::Mat> images(crops.size());
  std::ranges::transform(crops, images.begin(), &Example::image);
  pixels_ = stack_images(images, device);
  choose_windows(crops, random);
}

/// Takes outlined fruit at random, some of them again where there are too few.
void DenseBatch::choose_windows(const std::vector<Example>& crops, Random& random) {
  std::vector<std::pair<int, const Target*>> outlined;
  for (int i = 0; i < std::ssize(crops); ++i) {
    for (const Target& target : crops[i].targets) {
      // Mosaics hold so many tiny fruit that those would take most of the windows.
      const bool taken = random.chance(std::pow(target.box.long_side() / kWellOutlinedSize, 2));
      if (taken && target.outlined && !target.crowd) outlined.emplace_back(i, &target);
    }
  }
  if (outlined.empty()) return;
  random.shuffle(outlined);
  const std::size_t pixels = crops.size() * crops.front().image.total();
  const double to_features = 1.0 / model_->stride_of(kFeatureOutput);
  std::vector<cv::Mat> masks(kWindows * std::max<std::size_t>(pixels / kPixelsPerWindows, 1));
  for (std::size_t i = 0; cv::Mat& mask : masks) {
    const auto [crop, target] = outlined[i++ % outlined.size()];
    const Box window = model_->mask_window.around(jitter(target->box, random));
    windows_.push_back({crop, window.scaled(to_features, to_features)});
    mask = coverage_in_window(*target, window, model_->mask_window.cells);
  }
  masks_ = stack_images(masks, device_);
}

at::Tensor DenseBatch::losses(const TorchWeights& weights, const ForwardOptions& options) const {
  const CandidateCells candidates = candidates_.to(device_);
  const at::Tensor doubts = send(doubts_, device_);
  const std::vector<at::Tensor> maps = forward(model_->image_graph, weights, pixels_, options);
  const at::Tensor masks = mask_loss(weights, maps[kFeatureOutput], options);
  std::vector<at::Tensor> losses = dense_losses(maps, candidates, doubts);
  losses.push_back(masks);
  return at::stack(losses);
}

at::Tensor DenseBatch::mask_loss(const TorchWeights& weights, const at::Tensor& features,
                                 const ForwardOptions& options) const {
  if (windows_.empty()) return at::zeros({}, device_);
  const at::Tensor inputs = cut_windows(features, windows_, model_->mask_window.cells);
  const at::Tensor logits =
      forward(model_->mask_graph, weights, inputs, options).front().to(at::kFloat);
  const at::Tensor truth = send(masks_, device_);
  return kMaskWeight * at::binary_cross_entropy_with_logits(logits, truth) +
         kDiceWeight * dice_loss(logits.sigmoid(), truth);
}

}  // namespace lyco
