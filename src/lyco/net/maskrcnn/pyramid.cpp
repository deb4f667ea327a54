#include "lyco/net/maskrcnn/pyramid.h"

#include <algorithm>
#include <cmath>

#include "lyco/net/graph.h"

namespace lyco {

Pyramid::Pyramid(cv::Size input) : input_(input) {
  for (int level = 0; level < kLevels; ++level) {
    sizes_.push_back(size_at_level(input, level + 2));
    first_cells_.push_back(first_cells_.back() + sizes_.back().area());
  }
}

Pyramid::Cell Pyramid::cell(int number) const {
  const auto level =
      static_cast<int>(std::ranges::upper_bound(first_cells_, number) - first_cells_.begin()) - 1;
  const auto [y, x] = std::div(number - first_cells_[level], sizes_[level].width);
  return {level, {x, y}};
}

Box Pyramid::anchor(int number) const {
  const auto [level, place] = cell(number / kAnchorsPerCell);
  // As in torchvision, anchors sit on their cells' corners and have whole coordinates.
  const cv::Point2d centre = cv::Point(place.x * (input_.width / sizes_[level].width),
                                       place.y * (input_.height / sizes_[level].height));
  const double aspect = std::sqrt(0.5 * (1 << (number % kAnchorsPerCell)));
  const double half_side = 4.0 * stride(level);
  const cv::Point2d half(std::round(half_side / aspect), std::round(half_side * aspect));
  return Box::between(centre - half, centre + half);
}

}  // namespace lyco
