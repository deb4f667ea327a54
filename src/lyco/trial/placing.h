#pragma once

#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/trial/layout.h"

namespace lyco {

/// The layout with its plots' parts, where those follow from markers or from the files' names.
Layout place_plots(const Layout& layout, const CountedRows& counted,
                   std::vector<std::string>& warnings);

}  // namespace lyco
