#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/settings.h"
#include "lyco/trial/coverage.h"

namespace lyco {

inline constexpr const char* kPlotsName = "plots.csv";

/// The figures of a plot or of one of its faces. All are unknown where too little was in view.
struct PlotFigures {
  std::optional<int> count;
  /// Unknown where there are fruit, but none of a known ripeness.
  std::optional<int> ripe;
  std::optional<int> unripe;
  /// Unknown where the plot has fruit, but none of a known size.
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
  PlotFigures whole;
  std::map<std::string, PlotFigures> by_side;
  std::optional<Date> date;
  std::optional<Time> time;  ///< When it first came into view.
  std::vector<int> fruit;    ///< Into `CountedRows::fruit`.
  std::optional<int> frame;  ///< The one that shows most of it.
};

struct PlotSums {
  std::vector<std::string> carried_columns;
  std::vector<PlotSum> plots;
  /// One of each for every fruit.
  std::vector<std::optional<int>> plot_of;
  std::vector<std::optional<double>> weight_g;

  /// Any such plot makes the exit status 3.
  int without_count() const;
};

/// A fruit's plot and weight follow from its position and diameter as fruit.csv gives them.
inline constexpr int kMillimetreDecimals = 1;

/// At 1 g/cm3.
double sphere_weight_g(double diameter_mm);

PlotSums sum_plots(const CountedRows& counted, const Layout& layout, const SurveyOptions& options);

/// What makes the sums doubtful, as warnings.
std::vector<std::string> doubts_about(const CountedRows& counted, const PlotSums& sums,
                                      const SurveyOptions& options);

/// The figures of all plots that have them, added up.
PlotFigures total_of(const PlotSums& sums);

}  // namespace lyco
