#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/settings.h"
#include "lyco/trial/coverage.h"
#include "lyco/trial/weights.h"

namespace lyco {

inline constexpr const char* kPlotsName = "plots.csv";

/// The figures of a plot or of one of its faces. All are unknown where it has no count. A class
/// that is no fruit is only in `by_class`.
struct PlotFigures {
  std::optional<int> count;
  /// Unknown where there are fruit, but none of a known ripeness.
  std::optional<int> ripe;
  std::optional<int> unripe;
  /// Unknown where too few of the plot's fruit have a size.
  std::optional<double> weight_kg;
  std::optional<double> ripe_weight_kg;
  std::optional<double> median_diameter_mm;
  std::optional<double> mean_weight_g;
  std::optional<int> sized;
  std::vector<std::optional<int>> by_class;
};

struct PlotSum {
  Plot plot;
  PlotCoverage coverage;
  /// Why it has no count or a doubtful one, in a few words. Empty if its count is sound.
  std::string problem;
  PlotFigures whole;
  std::map<std::string, PlotFigures> by_side;
  std::optional<Date> date;
  std::optional<Time> time;  ///< When it first came into view.
  std::vector<int> fruit;    ///< Into `CountedRows::fruit`.
  std::optional<int> frame;  ///< The one that shows most of it.

  /// How many of its row's two faces were surveyed.
  int faces() const;
  double length_mm() const;
};

struct PlotSums {
  std::vector<std::string> carried_columns;
  std::vector<PlotSum> plots;
  /// One of each for every fruit.
  std::vector<std::optional<int>> plot_of;
  std::vector<std::optional<double>> diameter_mm;  ///< See `likeliest_diameters`.
  std::vector<std::optional<double>> weight_g;
  int fruit_count = 0;                 ///< In a plot or not, without the classes that are no fruit.
  Extent extent = Extent::kStretches;  ///< The layout's.

  /// Any such plot makes the exit status 3.
  int without_count() const;
};

PlotSums sum_plots(const CountedRows& counted, const Layout& layout, const SurveyOptions& options);

/// After fruit were added, removed or regraded: sums those plots and faces that have a count again,
/// from `plot_of`, `diameter_mm` and `weight_g`.
void add_up_again(const CountedRows& counted, PlotSums& sums);

/// What makes the sums doubtful, as warnings.
std::vector<std::string> doubts_about(const CountedRows& counted, const PlotSums& sums,
                                      const SurveyOptions& options);

/// The figures of all plots that have them, added up.
PlotFigures total_of(const PlotSums& sums);

}  // namespace lyco
