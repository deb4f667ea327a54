#include "lyco/trial/placing.h"

#include "lyco/trial/marker_plots.h"
#include "lyco/trial/named_plots.h"

namespace lyco {

Layout place_plots(const Layout& layout, const CountedRows& counted,
                   std::vector<std::string>& warnings) {
  if (layout.extent == Extent::kMarkers)
    return place_between_markers(layout, counted.markers, warnings);
  if (layout.extent == Extent::kNames) return place_by_names(layout, counted, warnings);
  return layout;
}

}  // namespace lyco
