#include "lyco/eval/score_cut.h"

#include <gtest/gtest.h>

#include <vector>

#include "lyco/core/random.h"

namespace lyco {
namespace {

/// Ten sure fruit, and some more fruit and false detections that score 0.2.
CutTallies image_with_faint(int fruit, int false_ones) {
  CutTallies tallies;
  for (int cut = 0; cut < kCuts; ++cut) {
    const Tally tally = cut <= 20 ? Tally{10 + fruit, false_ones, 0} : Tally{10, 0, fruit};
    tallies.at(cut) = {tally, tally};
  }
  return tallies;
}

TEST(ScoreCut, OneImageProvesNothingButEightThatAgreeDo) {
  const std::vector images(8, image_with_faint(6, 1));
  EXPECT_EQ(best_cut(images), 10);
  EXPECT_FALSE(is_proven_better(std::span(images).first(1), 10, 30));
  EXPECT_TRUE(is_proven_better(images, 10, 30));
  EXPECT_FALSE(is_proven_better(images, 30, 10));
  EXPECT_EQ(best_cut({}), std::nullopt);
}

TEST(ScoreCut, ChanceSeldomPassesForProof) {
  Random random{1};
  int proven = 0;
  for (int draw = 0; draw < 100; ++draw) {
    std::vector<CutTallies> images(10);
    for (CutTallies& image : images) image = image_with_faint(random.index(3), random.index(3));
    if (is_proven_better(images, 10, 30)) ++proven;
  }
  EXPECT_LE(proven, 10);
}

}  // namespace
}  // namespace lyco
