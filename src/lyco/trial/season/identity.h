#pragma once

#include "lyco/core/progress.h"
#include "lyco/trial/season/season.h"

namespace lyco {

/// Says which lines are of one plot and of one night, and fills `season.plots`.
///
/// A plot keeps one name although a spreadsheet has made 1 of 001. Surveys whose layouts give other
/// genotypes, houses or blocks to most of the names that they share are of two houses; plot 1 then
/// becomes "1 (A)" and "1 (B)". A survey that follows another within hours takes its date.
void identify_plots(Season& season, Progress& progress);

}  // namespace lyco
