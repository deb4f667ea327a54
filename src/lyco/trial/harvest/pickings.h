#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lyco/core/date.h"
#include "lyco/core/path.h"
#include "lyco/core/progress.h"

namespace lyco {

/// One line of a harvest sheet.
struct Picking {
  Time time;
  std::optional<double> kg;  ///< Unknown where fruit were picked but not weighed.
  std::string place;         ///< In the sheet, for messages.
};

/// By plot.
using Pickings = std::map<std::string, std::vector<Picking>>;

/// Reads `plot,date,kg`. Plots take on the spelling of the `surveyed` ones, since a spreadsheet
/// makes 7 of 007. Refuses a sheet that has none of them. Lines that were pasted twice count once.
Pickings read_pickings(const fs::path& path, const std::set<std::string>& surveyed,
                       Progress& progress);

}  // namespace lyco
