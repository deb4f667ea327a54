#pragma once

#include <string>
#include <vector>

#include "lyco/core/table.h"
#include "lyco/report/text_table.h"
#include "lyco/trial/season/curves.h"

// The tables refer to their arguments, which must outlive them.

namespace lyco {

/// season.csv: a line for each plot in each survey.
Table season_table(const Season& season);
/// curves.csv: a line for each group on each date.
Table curve_table(const PlotGroups& groups, const std::string& by);
/// For the terminal: a line for each date.
TextTable season_summary(const Season& season, const SeasonDays& days);

std::string render_season_page(const Season& season, const SeasonDays& days,
                               const PlotGroups& groups, const std::string& by,
                               const std::vector<std::string>& warnings);

}  // namespace lyco
