#pragma once

#include <cstdint>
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

/// The numbers of the markers at a plot's two ends, which may be passed in either order.
struct MarkerPair {
  int start = 0;
  int end = 0;
};

struct Plot {
  std::string name;
  std::vector<PlotPart> parts;
  std::vector<std::string> carried;  ///< One for each of the layout's further columns.
  std::vector<MarkerPair> markers;
  std::string id;       ///< Field Book's, after which it names photos.
  std::string problem;  ///< Why it could not be placed, and so has no count.
};

/// How a layout says where its plots are. With the last two, `place_plots` gives them their parts.
enum class Extent : std::uint8_t {
  kStretches,  ///< `row,start_mm,end_mm`
  kMarkers,    ///< `start_marker,end_marker`. No marker is in more than two pairs, and they form no
               ///< ring.
  kNames,      ///< A plot is the files that are named after it.
};

/// Where the plots are. No two parts overlap. Without plots, each row is one.
struct Layout {
  std::vector<std::string> carried_columns;
  std::vector<Plot> plots;
  Extent extent = Extent::kStretches;
};

/// Reads `plot`, the columns of one Extent, and any further ones. A Field Book field file is a
/// layout by names.
///
/// `rows` matter only to stretches. They are the run's, whose spelling the layout takes on: 02 and
/// R2 are row 2, unless the run has both. Refuses plots that overlap and a layout that has none of
/// `rows`, and warns of rows that only one of them has.
Layout read_layout(const fs::path& path, const std::vector<std::string>& rows, Progress& progress);

/// Refuses the layouts that a trolley's run cannot use.
void require_stretches(const Layout& layout, const fs::path& path);

}  // namespace lyco
