#include "lyco/train/data/teacher.h"

#include <tbb/parallel_for_each.h>

#include <atomic>

#include "lyco/detect/detector.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

/// A label says that a fruit is there, so a doubtful detection will do.
constexpr double kLeastScore = 0.1;

/// The box without an outline that `found` is, if any.
Instance* box_of(const Instance& found, Boxes boxes, std::vector<Instance>& instances) {
  Instance* best = nullptr;
  double best_iou = boxes == Boxes::kLoose ? 0.3 : 0.5;
  for (Instance& instance : instances) {
    const double overlap = iou(instance.box, found.box);
    if (instance.mask || instance.crowd || overlap < best_iou) continue;
    best = &instance;
    best_iou = overlap;
  }
  return best;
}

}  // namespace

int outline_boxes(const Model& teacher, Boxes boxes, Labels& labels) {
  const auto has_only_boxes = [](const LabelledImage& image) {
    const auto has_outline = [](const Instance& instance) { return instance.mask.has_value(); };
    return !image.instances.empty() && std::ranges::none_of(image.instances, has_outline);
  };
  if (std::ranges::none_of(labels.images, has_only_boxes)) return 0;
  // An exact box that gets no outline is still learnt from, so it is not worth a closer look.
  // Weights from a checkpoint come without int8 ranges.
  const Detector detector(teacher, {.min_score = kLeastScore,
                                    .tiles = boxes == Boxes::kLoose ? "auto" : "off",
                                    .precision = teacher.ranges.empty() ? "f32" : "auto"});
  std::atomic<int> outlined = 0;
  tbb::parallel_for_each(labels.images, [&](LabelledImage& image) {
    if (!has_only_boxes(image)) return;
    for (const Detection& fruit : detector.detect(load_image(labels, image))) {
      Instance found = Instance::of(fruit.mask);
      if (Instance* box = box_of(found, boxes, image.instances)) {
        box->mask = fruit.mask;
        ++outlined;
      } else if (boxes == Boxes::kLoose && fruit.score >= teacher.min_score) {
        found.crowd = true;
        image.instances.push_back(std::move(found));
      }
    }
    for (Instance& instance : image.instances) {
      if (boxes == Boxes::kLoose && !instance.mask) instance.crowd = true;
    }
  });
  return outlined;
}

}  // namespace lyco
