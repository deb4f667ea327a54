#include "lyco/net/model.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "lyco/core/error.h"
#include "lyco/net/architectures.h"

namespace lyco {
namespace {

constexpr std::ptrdiff_t kNewClass = -1;

/// Gives an output layer the channels of the classes at `sources`, and zeros for each kNewClass.
void rearrange_head(Node& head, std::ptrdiff_t old_count,
                    const std::vector<std::ptrdiff_t>& sources, Tensors& weights) {
  head.channels = static_cast<int>(head.channels / old_count * std::ssize(sources));
  for (const char* ending : {weight_name::kKernel, weight_name::kBias}) {
    Tensor& tensor = weights.at(head.name + ending);
    const std::ptrdiff_t length = std::ssize(tensor.values) / old_count;
    const std::vector<float> old = std::exchange(tensor.values, {});
    tensor.shape[0] = head.channels;
    for (const std::ptrdiff_t source : sources) {
      tensor.values.resize(tensor.values.size() + length);
      if (source == kNewClass) continue;
      std::copy_n(old.begin() + source * length, length, tensor.values.end() - length);
    }
  }
}

}  // namespace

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
  return 1 << std::max(node_levels(image_graph)[image_graph.outputs[output]], 0);
}

Shapes Model::shapes() const {
  Shapes all;
  for (const Graph* graph : graphs()) all.merge(weight_shapes(*graph));
  return all;
}

void replace_classes(Model& model, const std::vector<FruitClass>& classes) {
  std::vector<std::ptrdiff_t> sources;
  if (head_of(model) == Head::kRegions) sources.push_back(0);  // The background comes first.
  const std::ptrdiff_t first = std::ssize(sources);
  for (const FruitClass& wanted : classes) {
    const auto same = std::ranges::find(model.classes, wanted.name, &FruitClass::name);
    sources.push_back(same == model.classes.end() ? kNewClass
                                                  : first + (same - model.classes.begin()));
  }
  const std::ptrdiff_t old_count = first + std::ssize(model.classes);
  const auto rearrange = [&](Graph& graph, int output) {
    rearrange_head(graph.nodes[graph.outputs[output]], old_count, sources, model.weights);
    if (graph.nodes[graph.outputs[output]].channels > CV_CN_MAX) {
      throw Error(
          "{} classes are more than this architecture can hold; merge some with --class-map",
          classes.size());
    }
  };
  if (head_of(model) == Head::kRegions) {
    rearrange(model.region_graph, 0);
    rearrange(model.region_graph, 1);
    rearrange(model.mask_graph, 0);
  } else {
    rearrange(model.image_graph, kClassOutput);
  }
  model.classes = classes;
}

void check_tensor(const std::string& name, const Tensor& tensor,
                  const std::vector<std::int64_t>& shape) {
  constexpr double kPastF16 = 65520;
  if (tensor.shape != shape) {
    throw Error("the tensor {} has the shape {}, not {}", name, tensor.shape, shape);
  }
  if (!cv::checkRange(tensor.values, /*quiet=*/true, nullptr, -kPastF16, kPastF16)) {
    throw Error("the tensor {} is not finite in f16", name);
  }
}

}  // namespace lyco
