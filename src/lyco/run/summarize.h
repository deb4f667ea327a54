#pragma once

#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/io/files.h"

namespace lyco {

struct SummarizeOptions {
  std::vector<fs::path> surveys;
  fs::path out;
  /// The column whose values are compared. Default: genotype, or else the layout's first
  /// further column, or else plot.
  std::string by;
};

struct SeasonSummary {
  std::string text;  ///< For the terminal.
  /// Whether a plot has no count on a date that it was surveyed, or a survey is left out.
  bool partly_done = false;
};

/// Writes a season's surveys as one long table, and the means of its genotypes.
SeasonSummary summarize(const SummarizeOptions& options, Progress& progress);

}  // namespace lyco
