#pragma once

#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "lyco/core/detection.h"
#include "lyco/net/graph.h"

namespace lyco {

/// The outputs of the image graph of a model with a dense head, in order.
enum ImageOutput : std::uint8_t {
  kBoxOutput,      ///< Per cell: the logit of a fruit, then log distances to its box's four sides.
  kClassOutput,    ///< Per cell: the logit of each class.
  kFeatureOutput,  ///< What the mask graph's input is cut from.
  kImageOutputCount,
};

inline constexpr int kBoxChannels = 5;
/// Keeps an untrained head's distances finite.
inline constexpr float kMaxLogDistance = 6;

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

/// The centre of a cell of a map with this stride.
inline cv::Point2d cell_centre(int x, int y, int stride) {
  return {(x + 0.5) * stride, (y + 0.5) * stride};
}
/// The box that a cell of kBoxOutput predicts: its distances go left, up, right and down from the
/// cell's centre, in strides.
Box decode_box(const float* cell, cv::Point2d centre, int stride);

/// How a fruit's part of the features is cut out for the mask graph.
struct MaskWindow {
  int cells = 28;       ///< Along each side.
  double margin = 0.1;  ///< Each side of the box moves out by this share of it, and one pixel.

  Box around(const Box& box) const;
  bool operator==(const MaskWindow&) const = default;
};

/// How the cells of a dense head become fruit, as far as that depends on how it was trained.
struct DenseRules {
  /// From 0 to 1: how much a score goes by all cells that agree on a box, and not by the best
  /// alone.
  double consensus = 0.5;
  /// The score of a box at the picture's edge is raised to this power.
  double edge_power = 1.4;
  /// A longer box, in the network's pixels, calls for a wider look.
  double largest_familiar_fruit = 300;

  bool operator==(const DenseRules&) const = default;
};

/// For each node, the magnitude that int8 maps to its largest value.
using Ranges = std::map<std::string, float>;

inline constexpr int kMinNetworkSize = 32;
inline constexpr int kMaxNetworkSize = 4096;

/// Either a dense head with a mask graph, or Mask R-CNN with all four graphs (see architectures.h).
struct Model {
  std::string architecture;
  Graph image_graph;     ///< Pixels to the ImageOutputs, or to Mask R-CNN's pyramid.
  Graph mask_graph;      ///< One fruit's window of features to the logits of its mask.
  Graph proposal_graph;  ///< A level of the pyramid to a score and a box for each anchor.
  Graph region_graph;    ///< A proposal's features to a score and a box for each class.
  MaskWindow mask_window;
  Tensors weights;
  Ranges ranges;
  std::vector<FruitClass> classes;
  int size = 640;      ///< Images are scaled to this long side,
  int short_side = 0;  ///< or less, so that their short side is at most this. 0 sets no limit.
  double min_score = 0.5;
  DenseRules rules;
  std::string licence;

  std::array<const Graph*, 4> graphs() const {
    return {&image_graph, &mask_graph, &proposal_graph, &region_graph};
  }
  int stride_of(ImageOutput output) const;
  Shapes shapes() const;

  bool operator==(const Model&) const = default;
};

/// Gives `model` another list of classes. It keeps what it has learnt of those whose names stay.
void replace_classes(Model& model, const std::vector<FruitClass>& classes);

/// Throws unless `tensor` has this shape, and values that f16 can hold.
void check_tensor(const std::string& name, const Tensor& tensor,
                  const std::vector<std::int64_t>& shape);

}  // namespace lyco
