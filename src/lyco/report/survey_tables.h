#pragma once

#include "lyco/core/table.h"
#include "lyco/pipeline/survey.h"
#include "lyco/report/text_table.h"

// The tables of a survey. They refer to their arguments, which must outlive them.

namespace lyco {

/// Said of a survey with `both_faces_unmerged`.
inline constexpr const char* kBothFacesAdded =
    "Both faces of a row are added up. Without depth, a fruit that shows from both counts twice.";

Table fruit_table(const CountedRows& counted, const PlotSums& sums);
/// A line for each plot, with the sum of its faces.
Table plot_table(const CountedRows& counted, const PlotSums& sums, const SurveyOptions& options);
/// A line for each face of each plot.
Table face_table(const CountedRows& counted, const PlotSums& sums);
/// A line for each detection.
Table sighting_table(const SurveyResult& result);

/// For the terminal: the first plots, and the total.
TextTable plot_summary(const SurveyResult& result);

/// Whether a column of plots.csv is lyco's own, and not carried from the layout.
bool is_own_column(std::string_view name);

/// For a column of the layout: numbers if all of its cells would be written back the same, and
/// otherwise texts, so that 007 stays as it is.
std::vector<Cell> typed_column(const std::vector<std::string>& cells);

}  // namespace lyco
