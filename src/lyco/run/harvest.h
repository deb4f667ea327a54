#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/path.h"
#include "lyco/core/progress.h"
#include "lyco/io/files.h"
#include "lyco/report/harvest_tables.h"
#include "lyco/report/text_table.h"
#include "lyco/trial/harvest/flows.h"

namespace lyco {

struct HarvestOptions {
  fs::path sheet;  ///< `plot,date,kg`
  std::vector<fs::path> surveys;
  fs::path out;  ///< Without one nothing is written.
  /// These two are needed only where times do not tell.
  std::optional<SameDay> same_day;
  std::string utc_offset;  ///< Such as +09:00.
};

/// What `lyco harvest` needs of a season.
inline constexpr const char* kVisitsNeeded =
    "Survey every week just before a picking that takes all ripe fruit.\n"
    "Or survey on the night before a harvest, on the night after it,\n"
    "and on two nights with no harvest between them.";

/// Compares harvested kilograms with the ripe fruit that went between two surveys.
HarvestSummary compare_with_harvest(const HarvestOptions& options, Progress& progress);

}  // namespace lyco
