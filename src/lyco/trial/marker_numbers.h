#pragma once

#include "lyco/core/table.h"
#include "lyco/trial/layout.h"

namespace lyco {

/// The layout with a marker at each end of each plot; one that has markers keeps them. Neighbours
/// in a row share a marker. Without stretches, those are the plots of the same `row` in the order
/// of their `column` or `range`, or else of their lines. Without rows no plot is known to have any.
Layout number_markers(Layout layout);

/// A layout by markers, as `read_layout` takes it.
Table marker_layout_table(const Layout& layout);

}  // namespace lyco
