#pragma once

#include <string>
#include <vector>

#include "lyco/formats/data_table.h"
#include "lyco/plots/sums.h"

// The tables of a survey. They refer to their arguments, which must outlive them.

namespace lyco {

inline constexpr const char* kPlotsName = "plots.csv";

DataTable fruit_table(const CountedRows& counted, const PlotSums& sums);
/// A line for each plot, with the sum of its faces.
DataTable plot_table(const CountedRows& counted, const PlotSums& sums, const PlotOptions& options);
/// A line for each face of each plot.
DataTable face_table(const CountedRows& counted, const PlotSums& sums);

/// Whether a column of plots.csv is lyco's own, and not carried from the layout.
bool is_own_column(std::string_view name);

/// For a column of the layout: numbers if all of its cells would be written back the same, and
/// otherwise texts, so that 007 stays as it is.
std::vector<Value> typed_column(const std::vector<std::string>& cells);

/// The plot's rows, as "3" or "3+4".
std::string rows_of(const Plot& plot);

}  // namespace lyco
