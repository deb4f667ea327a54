#include "lyco/net/model.h"

#include <algorithm>
#include <cmath>

namespace lyco {

Box decode_box(const float* cell, cv::Point2d centre, int stride) {
  const auto distance = [&](int side) {
    return stride * static_cast<double>(std::exp(std::min(cell[1 + side], kMaxLogDistance)));
  };
  return Box::between(centre - cv::Point2d(distance(0), distance(1)),
                      centre + cv::Point2d(distance(2), distance(3)));
}

Box MaskWindow::around(const Box& box) const {
  const double across = margin * box.width + 1;
  const double down = margin * box.height + 1;
  return {box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down};
}

int Model::stride_of(ImageOutput output) const {
  return node_strides(image_graph)[image_graph.outputs[output]];
}

Shapes Model::shapes() const {
  Shapes all = weight_shapes(image_graph);
  all.merge(weight_shapes(mask_graph));
  return all;
}

}  // namespace lyco
