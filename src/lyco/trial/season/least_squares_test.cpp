#include "lyco/trial/season/least_squares.h"

#include "lyco/testing/support.h"

namespace lyco {
namespace {

/// Three genotypes, blocks and dates, less one plot and some of the others' dates.
std::vector<Observation> trial_with_gaps() {
  std::vector<Observation> lines;
  for (int i = 0; i < 27; ++i) {
    const int plot = i / 3;
    const int value = 10 * (i / 9) + 3 * (plot % 3) + 5 * (i % 3) + i * i % 11 + plot * plot % 7;
    if (plot != 6 && i % 7 != 3) lines.push_back({i / 9, plot, plot % 3, i % 3, 1.0 * value});
  }
  return lines;
}

TrialFit fitted(const std::vector<Observation>& lines) {
  return fit_trial(lines).value_or(TrialFit());
}

// The expected figures are those of statsmodels 0.15: ols("y ~ C(genotype) + C(block) + C(date)").
TEST(LeastSquares, ASeasonEqualsStatsmodelsClusteredByPlot) {
  const TrialFit fit = fitted(trial_with_gaps());
  const std::vector<std::pair<double, double>> expected{
      {13.27188452, 0.28784015}, {24.54641769, 0.95832995}, {30.25374123, 1.00638511}};
  for (int genotype = 0; const auto& [mean, se] : expected) {
    EXPECT_NEAR(fit.means.at(genotype).mean, mean, 1e-7);
    EXPECT_NEAR(fit.means.at(genotype++).clustered_se.value_or(0), se, 1e-7);
  }
  EXPECT_EQ(fit.means.at(2).plots, 2);
}

TEST(LeastSquares, ADateEqualsStatsmodels) {
  std::vector<Observation> lines = trial_with_gaps();
  std::erase_if(lines, [](const Observation& line) { return line.date != 1; });
  const TrialFit fit = fitted(lines);
  const AdjustedMean& last = fit.means.at(2);
  EXPECT_NEAR(last.mean, 30.83333333, 1e-7);
  EXPECT_NEAR(last.pooled_se.value_or(0), 2.72845092, 1e-7);
  EXPECT_NEAR(last.mean + last.margin.value_or(0), 42.57291015, 1e-7);
  EXPECT_NEAR(fit.means.at(0).pooled_se.value_or(0), 1.92930615, 1e-7);
  EXPECT_NEAR(fit.p_value.value_or(0), 0.06795132, 1e-7);
}

TEST(LeastSquares, GivesTheTextbooksLsdAndHeritability) {
  // The mean squares are 200 for genotypes and 2 for error, and t is 4.302653 at 2 degrees.
  const TrialFit fit = fitted({{0, 0, 0, 0, 9},
                               {0, 1, 1, 0, 16},
                               {1, 2, 0, 0, 21},
                               {1, 3, 1, 0, 24},
                               {2, 4, 0, 0, 30},
                               {2, 5, 1, 0, 35}});
  EXPECT_NEAR(fit.lsd.value_or(0), 4.302653 * std::sqrt(2 * 2.0 / 2), 1e-5);
  EXPECT_NEAR(fit.heritability.value_or(0), 1 - 2.0 / 200, 1e-9);
}

TEST(LeastSquares, ComparesOnlyWhatTheDesignConnects) {
  EXPECT_FALSE(fit_trial({{0, 0, 0, 0, 1}, {0, 1, 0, 0, 2}, {1, 2, 1, 0, 3}, {1, 3, 1, 0, 4}}));
  // Block 0 has two dates and block 1 a third, and they count so.
  const TrialFit fit = fitted({{0, 0, 0, 0, 1},
                               {1, 1, 0, 0, 3},
                               {0, 0, 0, 1, 4},
                               {1, 1, 0, 1, 6},
                               {0, 2, 1, 2, 10},
                               {1, 3, 1, 2, 12}});
  EXPECT_NEAR(fit.means.at(0).mean, 5, 1e-9);
  EXPECT_NEAR(fit.means.at(1).mean, 7, 1e-9);
  EXPECT_EQ(fit.p_value, 0);
  EXPECT_FALSE(fitted({{0, 0, 0, 0, 1}, {0, 0, 0, 1, 2}, {1, 1, 0, 0, 5}}).means.at(0).pooled_se);
}

/// Five equal genotypes in three blocks on four dates, whose true mean is 11.
std::vector<Observation> equal_genotypes(double lost_share, Random& random) {
  std::vector<Observation> lines;
  for (int plot = 0; plot < 15; ++plot) {
    const double of_plot = random.normal(2);
    for (int date = 0; date < 4; ++date) {
      const double value = 5 * (plot % 3) + 4 * date + of_plot + random.normal(1.5);
      if (!random.chance(lost_share)) lines.push_back({plot / 3, plot, plot % 3, date, value});
    }
  }
  return lines;
}

TEST(LeastSquares, IntervalsAndTestsKeepTheirLevels) {
  for (const double lost_share : {0.0, 0.3}) {
    Random random{7};
    double intervals = 0;
    int held = 0;
    int false_alarms = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      const TrialFit fit = fitted(equal_genotypes(lost_share, random));
      for (const auto& [genotype, of] : fit.means) {
        ++intervals;
        held += std::abs(of.mean - 11) <= of.margin ? 1 : 0;
      }
      false_alarms += fit.p_value < 0.05 ? 1 : 0;
    }
    EXPECT_NEAR(held / intervals, 0.95, 0.02) << lost_share;
    EXPECT_NEAR(false_alarms, 50, 20) << lost_share;
  }
}

}  // namespace
}  // namespace lyco
