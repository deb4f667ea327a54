#include "lyco/net/maskrcnn/proposals.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <span>

#include "lyco/net/maskrcnn/network.h"

namespace lyco {
namespace {

constexpr double kProposalIou = 0.7;
constexpr double kMinProposalSide = 1e-3;
constexpr double kMaxGrowth = 1000.0 / 16;

std::vector<ScoredBox> best_of_level(const Pyramid& pyramid, int level,
                                     const std::vector<cv::Mat>& maps, cv::Size picture,
                                     int count) {
  const std::span logits(maps[kLogitOutput].ptr<float>(),
                         maps[kLogitOutput].total() * kAnchorsPerCell);
  std::vector<std::pair<float, int>> ranked;
  ranked.reserve(logits.size());
  for (int anchor = 0; const float logit : logits) {
    if (!std::isnan(logit)) ranked.emplace_back(-logit, anchor);
    ++anchor;
  }
  const auto end = ranked.begin() + std::min<std::ptrdiff_t>(count, std::ssize(ranked));
  std::ranges::nth_element(ranked, end);
  std::sort(ranked.begin(), end);

  const int first_anchor = kAnchorsPerCell * pyramid.number_of({level});
  const auto* deltas = maps[kDeltaOutput].ptr<cv::Vec4f>();
  std::vector<ScoredBox> boxes;
  for (const auto& [rank, anchor] : std::span(ranked.begin(), end)) {
    const Box box = clip_box(
        kAnchorCoder.decode(deltas[anchor].val, pyramid.anchor(first_anchor + anchor)), picture);
    if (box.width >= kMinProposalSide && box.height >= kMinProposalSide)
      boxes.push_back({box, logits[anchor]});
  }
  return suppress_overlaps(std::move(boxes), kProposalIou);
}

}  // namespace

std::array<float, 4> BoxCoder::encode(const Box& box, const Box& reference) const {
  const cv::Point2d shift = shift_weight * (box.centre() - reference.centre());
  return {static_cast<float>(shift.x / reference.width),
          static_cast<float>(shift.y / reference.height),
          static_cast<float>(growth_weight * std::log(box.width / reference.width)),
          static_cast<float>(growth_weight * std::log(box.height / reference.height))};
}

Box BoxCoder::decode(const float* deltas, const Box& reference) const {
  const auto growth = [&](float delta) {
    return std::min(std::exp(delta / growth_weight), kMaxGrowth);
  };
  const cv::Point2d centre =
      reference.centre() +
      cv::Point2d(deltas[0] * reference.width, deltas[1] * reference.height) / shift_weight;
  const cv::Point2d half =
      cv::Point2d(growth(deltas[2]) * reference.width, growth(deltas[3]) * reference.height) / 2;
  return Box::between(centre - half, centre + half);
}

Box clip_box(const Box& box, cv::Size picture) {
  const auto clip = [&](double x, double y) {
    return cv::Point2d(std::clamp<double>(x, 0, picture.width),
                       std::clamp<double>(y, 0, picture.height));
  };
  return Box::between(clip(box.x, box.y), clip(box.right(), box.bottom()));
}

std::vector<ScoredBox> suppress_overlaps(std::vector<ScoredBox> boxes, double max_iou) {
  std::ranges::stable_sort(boxes, std::greater(), &ScoredBox::score);
  // A box that overlaps another by more than half holds its centre, which is quicker to rule out.
  CV_Assert(max_iou >= 0.5);
  std::vector<ScoredBox> kept;
  std::vector<cv::Point2d> centres;
  for (const ScoredBox& candidate : boxes) {
    const Box& box = candidate.box;
    const cv::Point2d centre = box.centre();
    const auto hides = [&](std::size_t i) {
      const cv::Point2d away = centres[i] - centre;
      return std::max(2 * std::abs(away.x) - box.width, 2 * std::abs(away.y) - box.height) <= 0 &&
             iou(kept[i].box, box) > max_iou;
    };
    if (std::ranges::any_of(std::views::iota(std::size_t{0}, kept.size()), hides)) continue;
    kept.push_back(candidate);
    centres.push_back(centre);
  }
  return kept;
}

std::vector<Box> propose_regions(const Pyramid& pyramid, const ProposalMaps& maps, cv::Size picture,
                                 int count) {
  std::array<std::vector<ScoredBox>, Pyramid::kLevels> best;
  // Isolated, so that a thread that waits here takes up no other image meanwhile.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(0, Pyramid::kLevels, [&](int level) {
      best.at(level) = best_of_level(pyramid, level, maps[level], picture, count);
    });
  });
  std::vector<ScoredBox> all;
  for (const std::vector<ScoredBox>& boxes : best)
    all.insert(all.end(), boxes.begin(), boxes.end());
  std::ranges::stable_sort(all, std::greater(), &ScoredBox::score);
  std::vector<Box> regions(std::min<std::size_t>(count, all.size()));
  std::transform(all.begin(), all.begin() + std::ssize(regions), regions.begin(),
                 std::mem_fn(&ScoredBox::box));
  return regions;
}

}  // namespace lyco
