#include "lyco/study/study.h"

namespace lyco {
namespace {

bool belongs_to(FruitGroup group, const Instance& instance) {
  return group == FruitGroup::kFruit ||
         instance.class_index == (group == FruitGroup::kRipe ? kRipeClass : kUnripeClass);
}

bool touch(const Instance& a, const Instance& b) {
  if (!a.mask || !b.mask) return intersection_area(a.box, b.box) > 0;
  return intersection_area(*a.mask, *b.mask) > 0;
}

int count_untouched(FruitGroup group, const LabelledImage& truth, const LabelledImage& found) {
  return static_cast<int>(std::ranges::count_if(truth.instances, [&](const Instance& label) {
    return !label.crowd && belongs_to(group, label) &&
           std::ranges::none_of(found.instances, [&](const Instance& detection) {
             return belongs_to(group, detection) && touch(label, detection);
           });
  }));
}

}  // namespace

const char* group_name(FruitGroup group) {
  constexpr std::array kNames{"fruit", "ripe", "unripe"};
  return kNames.at(static_cast<std::size_t>(group));
}

void PaperScores::add(const LabelledImage& truth, const LabelledImage& found) {
  Matcher matcher(truth, found, Geometry::kMask);
  for (const FruitGroup group : kFruitGroups) {
    const int untouched = count_untouched(group, truth, found);
    for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
      PaperTally& tally = tallies_.at(static_cast<std::size_t>(group)).at(i);
      tally += Tally::of(matcher.match(
          {.min_iou = kPaperIous.at(i),
           .by_class = group != FruitGroup::kFruit,
           .in_scope = [=](const Instance& instance) { return belongs_to(group, instance); }}));
      tally.untouched += untouched;
    }
  }
}

}  // namespace lyco
