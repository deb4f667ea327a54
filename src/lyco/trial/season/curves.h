#pragma once

#include <array>
#include <map>
#include <set>

#include "lyco/core/text.h"
#include "lyco/trial/season/season.h"

// A season's mean figures per plot, for each group of plots and each date.

namespace lyco {

struct CurveMeasure {
  const char* column;
  const char* label;
  int decimals;  ///< On the page.
};
inline constexpr std::array kCurveMeasures{
    CurveMeasure{"count", "Fruit", 1}, CurveMeasure{"ripe", "Ripe fruit", 1},
    CurveMeasure{"weight_kg", "kg", 2}, CurveMeasure{"ripe_weight_kg", "Ripe kg", 2},
    CurveMeasure{"median_diameter_mm", "Diameter, mm", 1}};

/// For each date and plot, the line that speaks for it.
using SeasonDays = std::map<Date, std::map<std::string, const Season::Line*>>;

struct PlotGroup {
  /// For each measure, the values of the plots that have one.
  using Measures = std::array<std::vector<double>, kCurveMeasures.size()>;

  std::set<std::string> plots;
  std::map<Date, Measures> days;
};
using PlotGroups = std::map<std::string, PlotGroup, decltype(&natural_less)>;

/// Of a plot that was repeated on one date, the count with the best coverage stands.
SeasonDays best_lines(const Season& season);
/// By their text in the season's column `by`.
PlotGroups group_plots(const Season& season, const SeasonDays& days, std::size_t by);

}  // namespace lyco
