#include "lyco/trial/placing.h"

#include <algorithm>

#include "lyco/trial/marker_plots.h"
#include "lyco/trial/named_plots.h"

namespace lyco {

bool Placing::is_repeat(const CountedFruit& fruit) const {
  return std::ranges::any_of(repeats, [&](const PlotPart& part) {
    return part.row == fruit.row && fruit.x_mm > part.start_mm && fruit.x_mm < part.end_mm;
  });
}

Placing place_plots(const Layout& layout, const CountedRows& counted,
                    std::vector<std::string>& warnings) {
  if (layout.extent == Extent::kMarkers) return place_between_markers(layout, counted, warnings);
  if (layout.extent == Extent::kNames) return {place_by_names(layout, counted, warnings)};
  return {layout};
}

}  // namespace lyco
