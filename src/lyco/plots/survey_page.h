#pragma once

#include <string>

#include "lyco/plots/pictures.h"

namespace lyco {

/// `folder` is where the page will lie, from which it links to the frames.
std::string render_survey_page(const CountedRows& counted, const PlotSums& sums,
                               const Pictures& pictures, const PlotOptions& options,
                               const RunNotes& notes, const fs::path& folder);

}  // namespace lyco
