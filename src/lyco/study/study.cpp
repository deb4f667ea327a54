#include "lyco/study/study.h"

namespace lyco {
namespace {

bool belongs_to(FruitGroup target, const Instance& instance) {
  return target == FruitGroup::kFruit ||
         instance.class_index == (target == FruitGroup::kRipe ? kRipeClass : kUnripeClass);
}

bool touch(const Instance& a, const Instance& b) {
  if (!a.mask || !b.mask) return intersection_area(a.box, b.box) > 0;
  return intersection_area(*a.mask, *b.mask) > 0;
}

int count_untouched(FruitGroup target, const LabelledImage& truth, const LabelledImage& found) {
  return static_cast<int>(std::ranges::count_if(truth.instances, [&](const Instance& label) {
    return !label.crowd && belongs_to(target, label) &&
           std::ranges::none_of(found.instances, [&](const Instance& detection) {
             return belongs_to(target, detection) && touch(label, detection);
           });
  }));
}

}  // namespace

const char* target_name(FruitGroup target) {
  constexpr std::array kNames{"fruit", "ripe", "unripe"};
  return kNames.at(static_cast<std::size_t>(target));
}

void PaperScores::add(const LabelledImage& truth, const LabelledImage& found) {
  Matcher matcher(truth, found, Geometry::kMask);
  for (const FruitGroup target : kTargets) {
    const int untouched = count_untouched(target, truth, found);
    for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
      PaperTally& tally = tallies_.at(static_cast<std::size_t>(target)).at(i);
      tally += Tally::of(matcher.match(
          {.min_iou = kPaperIous.at(i),
           .by_class = target != FruitGroup::kFruit,
           .in_scope = [=](const Instance& instance) { return belongs_to(target, instance); }}));
      tally.untouched += untouched;
    }
  }
}

}  // namespace lyco
