#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/formats/files.h"
#include "lyco/report/table.h"

namespace lyco {

/// When fruit were picked, relative to a survey on the same day.
enum class SameDay : std::uint8_t { kBefore, kAfter };

struct HarvestOptions {
  fs::path sheet;  ///< `plot,date,kg`
  std::vector<fs::path> surveys;
  fs::path out;  ///< Without one nothing is written.
  /// Needed only where times do not tell.
  std::optional<SameDay> same_day;
};

struct HarvestSummary {
  Table scores;
  std::string advice;      ///< Gives the calibration factor.
  int plots_left_out = 0;  ///< Of the sheet, with no harvest that could be compared.
};

/// Compares harvested kilograms with the ripe fruit that went between two surveys.
HarvestSummary compare_with_harvest(const HarvestOptions& options, Progress& progress);

}  // namespace lyco
