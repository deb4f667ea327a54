#pragma once

#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/trial/layout.h"

namespace lyco {

struct Placing {
  Layout layout;
  /// Stretches whose fruit are counted elsewhere, as the face was filmed again.
  std::vector<PlotPart> repeats;

  bool is_repeat(const CountedFruit& fruit) const;
};

/// The layout with its plots' parts, where those follow from markers or from the files' names.
Placing place_plots(const Layout& layout, const CountedRows& counted,
                    std::vector<std::string>& warnings);

}  // namespace lyco
