#include "lyco/review/bias.h"

#include "lyco/testing/support.h"

namespace lyco::review {
namespace {

TEST(Bias, IsTheRatioEstimateWithStudentsInterval) {
  // The residuals are 8, -8, 8 and -8, so the error is sqrt(0.9 * 256 / 3 / 4) / 20; t is 3.182.
  const Bias bias = estimate_bias({{23, 20}, {7, 20}, {23, 20}, {7, 20}}, 40).value_or(Bias());
  EXPECT_DOUBLE_EQ(bias.share, -0.25);
  EXPECT_NEAR(bias.high, -0.25 + 3.182 * 0.2191, 0.002);
  EXPECT_NEAR(bias.low, -0.25 - 3.182 * 0.2191, 0.002);
}

TEST(Bias, SaysNoMoreThanTheSampleCan) {
  EXPECT_FALSE(estimate_bias({{5, 6}, {5, 6}}, 40));
  EXPECT_FALSE(estimate_bias({{1, 0}, {0, 0}, {0, 0}}, 40));
  EXPECT_LT(estimate_bias({{5, 5}, {5, 5}, {5, 5}}, 40).value_or(Bias()).low, -0.1);
  const Bias of_all = estimate_bias({{3, 4}}, 1).value_or(Bias());
  EXPECT_EQ(of_all.low, -0.25);
  EXPECT_EQ(of_all.high, -0.25);
}

TEST(Bias, CoversTheTruthInNineOfTenDraws) {
  Random random{3};
  for (const double missed : {0.02, 0.25, 0.6}) {
    std::vector<CheckedCount> run(200);
    double model = 0;
    double truth = 0;
    for (CheckedCount& one : run) {
      one.truth = static_cast<int>(random.log_uniform(3, 40));
      const double share = missed * random.uniform(0.4, 1.6);
      for (int i = 0; i < one.truth; ++i)
        one.model += (random.chance(share) ? 0 : 1) + (random.chance(0.03) ? 1 : 0);
      model += one.model;
      truth += one.truth;
    }
    int covered = 0;
    for (int draw = 0; draw < 500; ++draw) {
      random.shuffle(run);
      const Bias bias = estimate_bias({run.begin(), run.begin() + 8}, 200).value_or(Bias());
      covered += bias.low <= model / truth - 1 && model / truth - 1 <= bias.high ? 1 : 0;
    }
    EXPECT_GE(covered, 450) << missed;
  }
}

}  // namespace
}  // namespace lyco::review
