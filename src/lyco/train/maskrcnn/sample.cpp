#include "lyco/train/maskrcnn/sample.h"

#include <algorithm>

#include "lyco/net/maskrcnn/roi_align.h"

namespace lyco {
namespace {

constexpr int kUnused = -2;

struct Limits {
  double background;
  double fruit;
  bool best_fit_counts;
};

/// For each box: its target, kBackground or kUnused.
std::vector<int> match(const std::vector<Box>& boxes, const std::vector<Target>& targets,
                       const Limits& limits) {
  std::vector<double> overlap(boxes.size());
  std::vector<int> matches(boxes.size(), kBackground);
  std::vector<bool> best_fit(boxes.size());
  std::vector<bool> on_crowd(boxes.size());
  std::vector<double> ious(boxes.size());
  for (int t = 0; t < std::ssize(targets); ++t) {
    const Box& wanted = targets[t].box;
    if (targets[t].crowd) {
      for (std::size_t i = 0; i < boxes.size(); ++i)
        on_crowd[i] = on_crowd[i] || 2 * intersection_area(boxes[i], wanted) > boxes[i].area();
      continue;
    }
    std::ranges::transform(boxes, ious.begin(), [&](const Box& box) { return iou(box, wanted); });
    const double best = std::max(std::ranges::max(ious) - 1e-9, 1e-9);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (ious[i] > overlap[i]) std::tie(overlap[i], matches[i]) = std::pair(ious[i], t);
      if (ious[i] >= best) best_fit[i] = limits.best_fit_counts;
    }
  }
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (overlap[i] >= limits.fruit || best_fit[i]) continue;
    matches[i] = overlap[i] < limits.background && !on_crowd[i] ? kBackground : kUnused;
  }
  return matches;
}

/// Up to `count` indices at random: first those of at most `fruit` boxes on fruit, then background.
std::vector<int> pick(const std::vector<int>& matches, int count, int fruit, Random& random) {
  std::vector<int> picked;
  const auto fill = [&](int limit, const auto& fits) {
    std::vector<int> pool;
    for (int i = 0; i < std::ssize(matches); ++i) {
      if (fits(matches[i])) pool.push_back(i);
    }
    while (std::ssize(picked) < limit && !pool.empty()) {
      picked.push_back(std::exchange(pool[random.index(pool.size())], pool.back()));
      pool.pop_back();
    }
  };
  fill(fruit, [](int target) { return target >= 0; });
  fill(count, [](int target) { return target == kBackground; });
  return picked;
}

}  // namespace

std::vector<RcnnSample::Anchor> sample_anchors(const Pyramid& pyramid,
                                               const std::vector<Target>& targets,
                                               const SampleSizes& sizes, Random& random) {
  std::vector<Box> anchors(std::size_t{kAnchorsPerCell} * pyramid.cell_count());
  for (int number = 0; Box& anchor : anchors) anchor = pyramid.anchor(number++);
  const std::vector<int> matches = match(anchors, targets, {0.3, 0.7, true});
  std::vector<RcnnSample::Anchor> sample;
  for (const int i : pick(matches, sizes.anchors, sizes.anchors / 2, random))
    sample.push_back({i, matches[i]});
  return sample;
}

std::vector<RcnnSample::Region> sample_regions(std::vector<Box> proposals,
                                               const std::vector<Target>& targets,
                                               const SampleSizes& sizes, Random& random) {
  for (const Target& target : targets) {
    if (!target.crowd) proposals.push_back(target.box);
  }
  const std::vector<int> matches = match(proposals, targets, {0.5, 0.5, false});
  std::vector<RcnnSample::Region> sample;
  for (int masks = 0; const int i : pick(matches, sizes.regions, sizes.regions / 4, random)) {
    const bool outlined = matches[i] != kBackground && targets[matches[i]].outlined;
    sample.push_back({proposals[i], matches[i], outlined && ++masks <= sizes.masks});
  }
  return sample;
}

cv::Mat mask_target(const Target& target, const Box& region, int cells, cv::Size image_size) {
  const cv::Rect pixels = target.pixels();
  CellSums sums;
  add_bins(region, cells, 0, image_size, 0, sums);
  cv::Mat_<float> wanted(cells, cells, 0.0F);
  for (std::size_t bin = 0; float& value : wanted) {
    for (std::int64_t term = sums.starts[bin]; term < sums.starts[bin + 1]; ++term) {
      const auto [y, x] = std::div(static_cast<int>(sums.cells[term]), image_size.width);
      if (pixels.contains(cv::Point(x, y)))
        value += sums.weights[term] *
                 static_cast<float>(target.coverage.at<uchar>(y - pixels.y, x - pixels.x)) / 255;
    }
    ++bin;
  }
  return wanted;
}

}  // namespace lyco
