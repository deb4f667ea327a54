#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lyco/trial/season/season.h"

namespace lyco {

/// What was seen of one plot at one time: a line of a survey, or the sum of the lines of several
/// that each saw other faces of it.
struct Visit {
  std::size_t plot = 0;  ///< Into `Season::plots`.
  Date date;
  std::vector<const Season::Line*> lines;
  std::set<std::string> sides;
  std::size_t method = 0;  ///< Into `Visits::methods`.
  /// Whether it speaks for its plot on its date, as exactly one visit does. It has no figures then
  /// if it was not made like the others of that date.
  bool stands = false;
  std::string problem;  ///< Why it has no count, or a doubtful one.

  std::optional<double> count;
  std::optional<double> ripe;
  std::optional<double> unripe;
  /// Weights are with `Visits::weight_factor`.
  std::optional<double> weight_kg;
  std::optional<double> ripe_weight_kg;
  std::optional<double> mean_weight_g;
  std::optional<double> median_diameter_mm;  ///< Of several lines, their mean by count.
};

/// It refers to the season that it was made from.
struct Visits {
  std::vector<Visit> all;  ///< By date, then by plot.
  /// For each method that counted, what tells it from the others, as "min_score 0.3, faces 2". Only
  /// visits of one method can be compared, and the first is that of the most.
  std::vector<std::string> methods;
  std::map<Date, std::size_t> method_on;  ///< That of the figures which stand on each date.
  double weight_factor = 1;               ///< The latest survey's.
  /// For each of the season's lines, why it is in no visit that stands; empty if it is.
  std::vector<std::string> left_out;
};

Visits find_visits(const Season& season);

/// A warning for each survey that did not finish, and for each method but the first, with what sets
/// it apart and the surveys and plots that have it.
std::vector<std::string> surveys_left_out(const Season& season, const Visits& visits);

}  // namespace lyco
