#include "lyco/train/validation.h"

#include <tbb/parallel_for.h>

#include "lyco/core/trace.h"
#include "lyco/detect/detector.h"
#include "lyco/eval/coco_scores.h"
#include "lyco/eval/score_cut.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

/// A model that reaches this AP50 misses next to nothing, and makes next to nothing up.
constexpr double kFlawlessAp50 = 0.98;
/// Nobody draws a model's outline so closely by chance, and no model finds a true one so closely.
constexpr double kCopiedIou = 0.99;

/// A label that a model proposed has a score, and keeps it when the user moves its points.
std::size_t count_proposed(const Labels& labels) {
  std::size_t count = 0;
  for (const LabelledImage& image : labels.images) {
    count += std::ranges::count_if(
        image.instances, [](const Instance& fruit) { return fruit.score && !fruit.crowd; });
  }
  return count;
}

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

/// Whether `label` is `found`'s mask, or the simple polygon that that gets for correcting.
bool is_copy(const Instance& label, const Instance& found) {
  if (!label.mask || !found.mask || iou(label.box, found.box) < 0.5) return false;
  const Mask sketch = fill_polygons(sketch_polygons(*found.mask), found.mask->image_size());
  return std::max(iou(*label.mask, *found.mask), iou(*label.mask, sketch)) >= kCopiedIou;
}

void add_f1(const Labels& truth, std::vector<Matcher>& matchers, ScoreCut choice,
            Metrics& figures) {
  std::vector<CutTallies> images(matchers.size());
  for (std::size_t i = 0; i < matchers.size(); ++i) {
    for (int cut = 0; cut < kCuts; ++cut) {
      const double min_score = 1.0 * cut / kCuts;
      images[i].at(cut) = {
          Tally::of(matchers[i].match({.by_class = false, .min_score = min_score})),
          Tally::of(matchers[i].match(near_fruit_rule(truth.images[i].size, min_score)))};
    }
  }
  const int own = std::min(cvRound(kCuts * figures.min_score), kCuts - 1);
  int cut = choice == ScoreCut::kTheModels ? own : best_cut(images).value_or(own);
  if (choice == ScoreCut::kBestIfProven && !is_proven_better(images, cut, own)) cut = own;
  if (cut != own) figures.min_score = 1.0 * cut / kCuts;
  const CutTally sum = summed(images).at(cut);
  figures.f1 = sum.all.f1();
  figures.near_f1 = sum.near.f1();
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

bool are_own_proposals(const Labels& truth, const Model& model, const Metrics& figures,
                       Device device) {
  if (figures.ap50.value_or(0) < kFlawlessAp50) return false;
  if (count_proposed(truth) == truth.fruit_count()) return true;
  // Some formats keep no scores.
  const Labels found = predict(model, truth, device);
  std::size_t copies = 0;
  for (std::size_t i = 0; i < truth.images.size(); ++i) {
    copies += std::ranges::count_if(truth.images[i].instances, [&](const Instance& label) {
      return std::ranges::any_of(found.images[i].instances,
                                 [&](const Instance& one) { return is_copy(label, one); });
    });
  }
  return 4 * copies > 3 * truth.fruit_count();
}

bool got_worse(const Labels& truth, const Metrics& before, const Metrics& after) {
  // Outlines that the starting model proposed favour it at every stricter IoU.
  const auto figure = count_proposed(truth) > 0 ? &Metrics::ap50 : &Metrics::ap;
  const double fall = (before.*figure).value_or(0) - (after.*figure).value_or(0);
  return fall * static_cast<double>(truth.fruit_count()) > 1;
}

}  // namespace lyco
