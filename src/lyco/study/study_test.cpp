#include "lyco/study/study.h"

#include "lyco/testing/support.h"

namespace lyco {
namespace {

Instance square(double x, int class_index) {
  Instance instance = Instance::of(box_mask({200, 20}, {x, 0, 20, 20}));
  instance.class_index = class_index;
  return instance;
}

TEST(PaperScores, TheLiteralRecallForgivesAnyTouch) {
  // Found exactly, found with an IoU of a third, grazed, and not found at all.
  const LabelledImage truth{
      .instances = {square(0, 0), square(40, 0), square(80, 0), square(160, 0)}};
  PaperScores scores;
  scores.add(truth, {.instances = {square(0, 0), square(50, 0), square(99, 0)}});
  EXPECT_EQ(scores.at(FruitGroup::kFruit, 0), (Tally{2, 1, 2}));
  EXPECT_EQ(scores.at(FruitGroup::kFruit, 1), (Tally{1, 2, 3}));
  EXPECT_EQ(scores.at(FruitGroup::kFruit, 1).recall(), 0.25);
  EXPECT_EQ(scores.at(FruitGroup::kFruit, 1).literal_recall(), 0.5);
}

TEST(PaperScores, AWrongRipenessCountsOnlyWithTwoClasses) {
  PaperScores scores;
  scores.add({.instances = {square(0, kRipeClass)}}, {.instances = {square(0, kUnripeClass)}});
  EXPECT_EQ(scores.at(FruitGroup::kFruit, 1), (Tally{1, 0, 0}));
  EXPECT_EQ(scores.at(FruitGroup::kRipe, 1), (Tally{0, 0, 1}));
  EXPECT_EQ(scores.at(FruitGroup::kRipe, 1).untouched, 1);
  EXPECT_EQ(scores.at(FruitGroup::kUnripe, 1), (Tally{0, 1, 0}));
  EXPECT_EQ(scores.at(FruitGroup::kUnripe, 1).recall(), std::nullopt);
}

}  // namespace
}  // namespace lyco
