#pragma once

#include <string>
#include <vector>

#include "lyco/core/path.h"
#include "lyco/core/progress.h"

namespace lyco {

/// A stretch of one row.
struct PlotPart {
  std::string row;
  double start_mm = 0;
  double end_mm = 0;
};

struct Plot {
  std::string name;
  std::vector<PlotPart> parts;
  std::vector<std::string> carried;  ///< One for each of the layout's further columns.
};

/// Where the plots are. No two parts overlap. Without plots, each row is one.
struct Layout {
  std::vector<std::string> carried_columns;
  std::vector<Plot> plots;
};

/// Reads `plot,row,start_mm,end_mm` and any further columns. `rows` are those of the run, whose
/// spelling the layout takes on: 02 and R2 are row 2, unless the run has both. Refuses plots that
/// overlap and a layout that has none of `rows`, and warns of rows that only one of them has.
Layout read_layout(const fs::path& path, const std::vector<std::string>& rows, Progress& progress);

}  // namespace lyco
