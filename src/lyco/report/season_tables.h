#pragma once

#include <string>
#include <vector>

#include "lyco/core/table.h"
#include "lyco/trial/season/means.h"

namespace lyco {

struct SeasonResult {
  const Season* season;
  const Visits* visits;
  const TrialMeans* means;
};

/// season, curves, means and statistics. They refer to what `result` does, which must outlive them.
std::vector<Table> season_tables(const SeasonResult& result);

/// Whether the genotypes differ, and by how much they must, in a sentence or two.
std::string verdict_on(const TraitMeans& means, const std::string& by);

/// For the terminal: a line for each date, and the ranking by the first trait.
std::string season_text(const SeasonResult& result);

}  // namespace lyco
