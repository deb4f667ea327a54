#pragma once

#include <map>
#include <optional>
#include <vector>

// The analysis of a variety trial: value = genotype + block + date + error, by least squares.

namespace lyco {

/// One plot on one date. Levels are any numbers; a plot has one genotype.
struct Observation {
  int genotype = 0;
  int plot = 0;
  int block = 0;
  int date = 0;
  double value = 0;
};

struct AdjustedMean {
  /// The least-squares mean: what the genotype would give, averaged over all blocks and dates.
  double mean = 0;
  int plots = 0;
  /// From the scatter of all plots around their genotypes' means, as in a split plot in time. On
  /// one date it is the usual standard error of least squares.
  std::optional<double> pooled_se;
  /// From the residuals of mainly its own plots: the sandwich estimator, clustered by plot, with
  /// the factor G/(G-1) (N-1)/(N-K).
  std::optional<double> clustered_se;
  std::optional<double> margin;  ///< Half the width of the 95% interval, from `pooled_se`.
};

/// Errors and tests are unknown unless some genotype has more plots than the fit needs.
struct TrialFit {
  std::map<int, AdjustedMean> means;  ///< By genotype.
  int error_df = 0;                   ///< Degrees of freedom between plots.
  /// The least significant difference at 5%, from the mean variance of a difference.
  std::optional<double> lsd;
  /// Broad-sense, of a genotype's mean: the share of the means' variance that is no error.
  std::optional<double> heritability;
  std::optional<double> p_value;  ///< Of the F test that all genotypes are equal.
};

/// Unknown if the genotypes cannot be compared, as when two blocks have none in common.
std::optional<TrialFit> fit_trial(const std::vector<Observation>& observations);

}  // namespace lyco
