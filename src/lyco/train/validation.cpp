#include "lyco/train/validation.h"

#include <tbb/parallel_for.h>

#include "lyco/detect/detector.h"
#include "lyco/eval/coco_scores.h"
#include "lyco/eval/tally.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

/// Score cuts are tried in hundredths.
constexpr int kCuts = 100;
/// Fruit score lower in photos that are less like the training set's. So of the cuts whose F1 is
/// this close to the best, the lowest is taken.
constexpr double kNearlyBest = 0.007;

Labels predict(const Model& model, const Labels& truth, Device device) {
  const Detector detector(
      model, {.min_score = kApScore, .device = kDeviceNames.at(static_cast<std::size_t>(device))});
  Labels found{.classes = truth.classes};
  found.images.resize(truth.images.size());
  tbb::parallel_for(std::size_t{0}, truth.images.size(), [&](std::size_t i) {
    for (const Detection& fruit : detector.detect(load_image(truth, truth.images[i]))) {
      found.images[i].instances.push_back(Instance::of(fruit));
    }
  });
  return found;
}

void add_f1(const Labels& truth, std::vector<Matcher>& matchers, ScoreCut choice,
            Metrics& figures) {
  std::array<Tally, kCuts> all;
  std::array<Tally, kCuts> near;
  for (std::size_t i = 0; i < matchers.size(); ++i) {
    for (int cut = 0; cut < kCuts; ++cut) {
      const double min_score = 1.0 * cut / kCuts;
      all.at(cut) += Tally::of(matchers[i].match({.by_class = false, .min_score = min_score}));
      near.at(cut) +=
          Tally::of(matchers[i].match(near_fruit_rule(truth.images[i].size, min_score)));
    }
  }
  // A cut is judged with its neighbours, since the peak of a small set is mostly chance.
  int best = std::min(cvRound(kCuts * figures.min_score), kCuts - 1);
  std::array<double, kCuts> merits{};
  for (int cut = 10; cut <= 90; ++cut) {
    for (int other = cut - 4; other <= cut + 4; ++other)
      merits.at(cut) += (all.at(other).f1().value_or(0) + near.at(other).f1().value_or(0)) / 18;
  }
  const double enough = std::ranges::max(merits) - kNearlyBest;
  if (choice == ScoreCut::kBest && enough > 0) {
    best = static_cast<int>(
        std::ranges::find_if(merits, [&](double merit) { return merit >= enough; }) -
        merits.begin());
  }
  figures.min_score = 1.0 * best / kCuts;
  figures.f1 = all.at(best).f1();
  figures.near_f1 = near.at(best).f1();
}

}  // namespace

Metrics validate(const Model& model, const Labels& truth, ScoreCut cut, Device device) {
  Labels merged_truth = truth;
  Labels found = predict(model, truth, device);
  std::vector<Matcher> matchers = make_matchers(merged_truth, found, Geometry::kMask);
  Metrics figures{.class_ap = score_coco(merged_truth, found, matchers).ap(),
                  .min_score = model.min_score};
  add_f1(truth, matchers, cut, figures);

  apply_scheme(merged_truth, ClassScheme::kOne);
  apply_scheme(found, ClassScheme::kOne);
  const CocoScores as_one = score_coco(merged_truth, found, matchers);
  figures.ap = as_one.ap();
  figures.ap50 = as_one.ap50();
  return figures;
}

}  // namespace lyco
