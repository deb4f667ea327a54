#pragma once

#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/io/files.h"
#include "lyco/report/text_table.h"

namespace lyco {

struct SummarizeOptions {
  std::vector<fs::path> surveys;
  fs::path out;
  /// The column whose values each get a curve. Default: genotype, or else the layout's first
  /// further column, or else plot.
  std::string by;
};

struct SeasonSummary {
  TextTable table;        ///< For the terminal: a line for each date.
  int without_count = 0;  ///< Plots that were surveyed on a date, but have no count for it.
};

/// Writes a season's surveys as one long table, and the curves of its groups of plots.
SeasonSummary summarize(const SummarizeOptions& options, Progress& progress);

}  // namespace lyco
