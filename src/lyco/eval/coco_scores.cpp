#include "lyco/eval/coco_scores.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bitset>
#include <numeric>

#include "lyco/eval/tally.h"

namespace lyco {
namespace {

struct AreaRange {
  double low;
  double high;
  bool holds(const Instance& instance) const {
    return instance.area >= low && instance.area <= high;
  }
};

// All, small, medium, large.
constexpr std::array<AreaRange, 4> kAreas{{{0, 1e10}, {0, 1024}, {1024, 9216}, {9216, 1e10}}};
constexpr int kThresholds = 10;
/// A setting is one area range with one IoU threshold: area * kThresholds + threshold.
constexpr int kSettings = kAreas.size() * kThresholds;

/// These round as NumPy's linspace does, which decides overlaps and recalls that lie on a step.
double iou_threshold(int i) { return i == kThresholds - 1 ? 0.95 : i * ((0.95 - 0.5) / 9) + 0.5; }
double recall_point(int i) { return i * (1.0 / (kRecallPoints - 1)); }

struct RankedDetection {
  double score = 0;
  int class_index = 0;
  int rank = 0;  ///< Among its image's detections of its class.
  std::bitset<kSettings> paired;
  std::bitset<kSettings> ignored;
};

void rank_image(const LabelledImage& found, std::size_t classes, Matcher& matcher,
                std::span<RankedDetection> ranked) {
  std::vector<int> seen(classes);
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    const Instance& instance = found.instances[i];
    ranked[i] = {score_of(instance), instance.class_index, seen[instance.class_index]++};
  }
  for (int setting = 0; setting < kSettings; ++setting) {
    const AreaRange range = kAreas.at(setting / kThresholds);
    const Matching& matching =
        matcher.match({.min_iou = iou_threshold(setting % kThresholds),
                       .in_scope = [range](const Instance& i) { return range.holds(i); }});
    for (std::size_t i = 0; i < ranked.size(); ++i) {
      ranked[i].paired[setting] = matching.found[i] == Outcome::kPaired;
      ranked[i].ignored[setting] = matching.found[i] == Outcome::kIgnored;
    }
  }
}

/// Each class's detections, by falling score.
std::vector<std::vector<RankedDetection>> rank_detections(const Labels& found,
                                                          std::vector<Matcher>& matchers) {
  std::vector<std::vector<RankedDetection>> by_image(found.images.size());
  tbb::parallel_for(std::size_t{0}, by_image.size(), [&](std::size_t i) {
    by_image[i].resize(found.images[i].instances.size());
    rank_image(found.images[i], found.classes.size(), matchers[i], by_image[i]);
  });
  std::vector<std::vector<RankedDetection>> by_class(found.classes.size());
  for (const auto& image : by_image) {
    for (const RankedDetection& ranked : image) by_class[ranked.class_index].push_back(ranked);
  }
  tbb::parallel_for(std::size_t{0}, by_class.size(), [&](std::size_t i) {
    std::ranges::stable_sort(by_class[i], std::greater(), &RankedDetection::score);
  });
  return by_class;
}

std::vector<std::array<int, kAreas.size()>> count_truth(const Labels& truth) {
  std::vector<std::array<int, kAreas.size()>> counts(truth.classes.size());
  for (const LabelledImage& image : truth.images) {
    for (const Instance& instance : image.instances) {
      for (std::size_t area = 0; area < kAreas.size(); ++area) {
        if (!instance.crowd && kAreas.at(area).holds(instance)) {
          ++counts[instance.class_index].at(area);
        }
      }
    }
  }
  return counts;
}

/// One class in one setting.
struct Sweep {
  PrecisionCurve curve{};
  double ap = 0;
  double recall_of_1 = 0;
  double recall_of_10 = 0;
  double recall = 0;
};

Sweep sweep(const std::vector<RankedDetection>& ranked, int setting, double truth_count) {
  Sweep result;
  double hits = 0;
  double scored = 0;
  int point = 0;  // The highest recall point reached.
  for (const RankedDetection& detection : ranked) {
    if (detection.ignored[setting]) continue;
    ++scored;
    if (!detection.paired[setting]) continue;
    result.recall = ++hits / truth_count;
    if (detection.rank < 1) result.recall_of_1 += 1 / truth_count;
    if (detection.rank < 10) result.recall_of_10 += 1 / truth_count;
    while (point + 1 < kRecallPoints && recall_point(point + 1) <= result.recall) ++point;
    result.curve.at(point) = std::max(result.curve.at(point), hits / scored);
  }
  std::inclusive_scan(result.curve.rbegin(), result.curve.rend(), result.curve.rbegin(),
                      [](double a, double b) { return std::max(a, b); });
  result.ap = std::reduce(result.curve.begin(), result.curve.end()) / kRecallPoints;
  return result;
}

using ClassSweeps = std::array<std::optional<Sweep>, kSettings>;

/// The mean of `figure` over the classes that have truth, and over `count` settings from `first`.
std::optional<double> mean(std::span<const ClassSweeps> classes, double Sweep::* figure, int first,
                           int count = kThresholds) {
  double sum = 0;
  int terms = 0;
  for (const ClassSweeps& sweeps : classes) {
    for (const std::optional<Sweep>& one : std::span(sweeps).subspan(first, count)) {
      if (!one) continue;
      sum += *one.*figure;
      ++terms;
    }
  }
  return ratio(sum, terms);
}

}  // namespace

CocoScores score_coco(const Labels& truth, const Labels& found, std::vector<Matcher>& matchers) {
  const auto ranked = rank_detections(found, matchers);
  const auto truth_counts = count_truth(truth);
  std::vector<ClassSweeps> all(truth.classes.size());
  tbb::parallel_for(0, static_cast<int>(all.size()) * kSettings, [&](int job) {
    const auto [index, setting] = std::div(job, kSettings);
    const int count = truth_counts[index].at(setting / kThresholds);
    if (count > 0) all[index].at(setting) = sweep(ranked[index], setting, count);
  });

  constexpr int kSmall = kThresholds;
  constexpr int kMedium = 2 * kThresholds;
  constexpr int kLarge = 3 * kThresholds;
  CocoScores scores{
      .figures = {mean(all, &Sweep::ap, 0), mean(all, &Sweep::ap, 0, 1),
                  mean(all, &Sweep::ap, 5, 1), mean(all, &Sweep::ap, kSmall),
                  mean(all, &Sweep::ap, kMedium), mean(all, &Sweep::ap, kLarge),
                  mean(all, &Sweep::recall_of_1, 0), mean(all, &Sweep::recall_of_10, 0),
                  mean(all, &Sweep::recall, 0), mean(all, &Sweep::recall, kSmall),
                  mean(all, &Sweep::recall, kMedium), mean(all, &Sweep::recall, kLarge)}};
  for (const ClassSweeps& sweeps : all) {
    const std::span one(&sweeps, 1);
    scores.classes.push_back({mean(one, &Sweep::ap, 0), mean(one, &Sweep::ap, 0, 1),
                              sweeps.front().value_or(Sweep()).curve});
  }
  return scores;
}

std::vector<Matcher> make_matchers(const Labels& truth, const Labels& found, Geometry geometry) {
  std::vector<Matcher> matchers(truth.images.size());
  tbb::parallel_for(std::size_t{0}, matchers.size(), [&](std::size_t i) {
    matchers[i] = Matcher(truth.images[i], found.images[i], geometry);
  });
  return matchers;
}

}  // namespace lyco
