#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lyco/trial/harvest/pickings.h"
#include "lyco/trial/season/visits.h"

namespace lyco {

/// When fruit were picked, relative to a survey on the same day.
enum class SameDay : std::uint8_t { kBefore, kAfter };

/// What puts pickings and surveys in order where their own times do not.
struct Timing {
  std::optional<SameDay> same_day;
  std::optional<int> utc_offset_s;  ///< Of the greenhouse.
};

/// How the weight that ripened between two surveys is known.
enum class Ripening : std::uint8_t {
  kMeasured,     ///< From the ripe weight's gain on days without a harvest.
  kSincePicked,  ///< From what hung ripe some days after a picking, if that left nothing ripe.
  kAtLeast,      ///< From the unripe weight that went, although more will have grown.
};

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
  Ripening ripening = Ripening::kAtLeast;
  double least_ripened_kg = 0;
  double survey_factor = 1;  ///< The one that the first survey was made with.

  /// Whether much of the harvest may have ripened unseen, so that `went_kg` is far too low.
  bool is_loose() const;
  double went_kg() const { return ripe_before_kg + ripened_kg - ripe_after_kg; }
};

struct Flows {
  /// By plot, then time. Pickings that do not lie between two like surveys of their plot are in
  /// none, and nor are those that share their two surveys with one that was not weighed. Flows that
  /// take pickings as clean are given only where there are no better ones, and loose ones only
  /// where there are no others.
  std::vector<Flow> all;
  std::set<std::string> repeated;  ///< Plots surveyed twice on a date, with no picking between.
  /// Whether some picking and survey would change places in another time zone.
  bool zone_assumed = false;
};

Flows find_flows(const Season& season, const Visits& visits, const Pickings& pickings,
                 const Timing& timing);

}  // namespace lyco
