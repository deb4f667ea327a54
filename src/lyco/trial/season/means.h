#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "lyco/trial/season/least_squares.h"
#include "lyco/trial/season/visits.h"

namespace lyco {

/// A figure of a plot that genotypes are compared by.
struct Trait {
  std::string column;
  std::string label;
  int decimals = 0;  ///< For people.
  std::function<std::optional<double>(const Visit&)> value;
};

struct TraitMeans {
  Trait trait;
  std::map<Date, TrialFit> on_date;
  /// Of the visits with the season's first method.
  std::optional<TrialFit> season;
  std::optional<TrialFit> of_plots;  ///< The same, with each plot as a genotype and no blocks.
};

/// A season's plots in groups, which are called genotypes whatever column they come from.
struct TrialMeans {
  std::string by;
  std::vector<std::string> genotypes;  ///< In natural order. Fits number them so.
  std::vector<int> genotype_of_plot;   ///< -1 for a plot without one.
  std::vector<std::string> block_of_plot;
  /// Those that some plot has. The first is the one that a selection goes by: ripe weight if there
  /// is any, and for a plant or a metre if the plots differ in size.
  std::vector<TraitMeans> traits;
  std::vector<std::string> warnings;
};

/// Groups the plots by the season's column `by`. The result refers to `season`.
TrialMeans analyze_trial(const Season& season, const Visits& visits, std::size_t by);

}  // namespace lyco
