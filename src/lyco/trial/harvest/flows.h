#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lyco/trial/harvest/pickings.h"
#include "lyco/trial/season/season.h"

namespace lyco {

/// When fruit were picked, relative to a survey on the same day.
enum class SameDay : std::uint8_t { kBefore, kAfter };

/// What was picked from a plot between two surveys that weighed it, and what they saw go. Their
/// weights are without any calibration factor.
struct Flow {
  std::string plot;
  Date from;
  Date to;
  double days = 0;
  int pickings = 0;
  double harvested_kg = 0;
  double ripe_before_kg = 0;
  double ripe_after_kg = 0;
  double ripened_kg = 0;  ///< An estimate of what turned ripe in between.
  /// Whether `ripened_kg` comes from days without a harvest; otherwise it is a lower bound.
  bool ripening_measured = false;
  double survey_factor = 1;  ///< The one that the first survey was made with.

  /// Whether much of the harvest may have ripened unseen, so that `went_kg` is far too low.
  bool is_loose() const { return !ripening_measured && days > 2.5; }
  double went_kg() const { return ripe_before_kg + ripened_kg - ripe_after_kg; }
};

/// By plot, then time. Pickings that do not lie between two surveys of their plot are in none, and
/// nor are those that share their two surveys with one that was not weighed. Loose flows are given
/// only where there are no others.
std::vector<Flow> find_flows(const Season& season, const Pickings& pickings,
                             std::optional<SameDay> same_day);

}  // namespace lyco
