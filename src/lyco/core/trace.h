#pragma once

#include <vector>

#include "lyco/core/polygon.h"

namespace lyco {

/// One polygon along the pixel edges of each piece of `mask`; filling them gives `mask` back. A
/// hole is joined to its piece's outline by a cut of no width.
std::vector<Polygon> trace_polygons(const Mask& mask);

/// The same with few vertices, for editing by hand. It strays from the mask by about a pixel, or by
/// a hundredth of a large fruit's width.
std::vector<Polygon> sketch_polygons(const Mask& mask);

/// One polygon with the even-odd fill of all `parts`, which are linked by lines of no width.
Polygon join_polygons(const std::vector<Polygon>& parts);

}  // namespace lyco
