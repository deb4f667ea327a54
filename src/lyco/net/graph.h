#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

#include "lyco/core/tensor.h"

// A network is written once, as data. LibTorch reads it to train, and oneDNN to detect.

namespace lyco {

enum class Op : std::uint8_t {
  kPixels,    ///< The input: 8-bit RGB, read as values from 0 to 1.
  kFeatures,  ///< The input: values of at least 0.
  kValues,    ///< The input: values of either sign.
  kConv,      ///< relu(norm(conv(input)) + residual); zero-padded by half the kernel.
  kDeconv,    ///< relu(transposed 2x2 convolution of stride 2), which doubles both sides.
  kUpsample,  ///< Doubles both sides by repeating values.
  kMaxPool,   ///< Padded by half the kernel.
};

inline constexpr int kNoNode = -1;

struct Node {
  std::string name;  ///< Unique in a model; its weights' names start with it.
  Op op = Op::kConv;
  int input = kNoNode;
  int residual = kNoNode;
  int channels = 0;
  int kernel = 1;
  int stride = 1;
  bool norm = false;  ///< Batch norm; without it the convolution has a bias.
  bool relu = false;
  int groups = 1;
  bool frozen = false;  ///< Training leaves its weights alone.

  bool is_input() const { return op == Op::kPixels || op == Op::kFeatures || op == Op::kValues; }
  bool has_weights() const { return op == Op::kConv || op == Op::kDeconv; }

  bool operator==(const Node&) const = default;
};

struct Graph {
  std::vector<Node> nodes;  ///< The first is the input, and each reads only earlier ones.
  std::vector<int> outputs;

  bool operator==(const Graph&) const = default;
};

/// The endings of a convolution's weight names, as PyTorch would name them.
namespace weight_name {
inline constexpr const char* kKernel = ".weight";
inline constexpr const char* kBias = ".bias";
inline constexpr const char* kNormScale = ".norm.weight";
inline constexpr const char* kNormShift = ".norm.bias";
inline constexpr const char* kNormMean = ".norm.running_mean";
inline constexpr const char* kNormVariance = ".norm.running_var";
}  // namespace weight_name

inline constexpr double kNormEpsilon = 1e-5;

using Shapes = std::map<std::string, std::vector<std::int64_t>>;

/// Kernels are [out, in / groups, height, width], those of transposed convolutions too.
Shapes weight_shapes(const Graph& graph);

/// For each node, how often the input has been halved. Throws unless the nodes fit together.
std::vector<int> node_levels(const Graph& graph);
/// The size of a map that has been halved `level` times, rounding up; at level -1 it is doubled.
cv::Size size_at_level(cv::Size input, int level);
/// The sides of an input are multiples of this: the stride of the coarsest convolution.
int coarsest_stride(const Graph& graph);

bool is_non_negative(const Graph& graph, int node);

/// Each method adds a node and returns its index. The input is node 0.
class GraphBuilder {
 public:
  GraphBuilder(std::string input_name, Op input, int channels);

  /// With batch norm and ReLU.
  int conv(std::string name, int input, int channels, int kernel, int stride = 1);
  /// The same, as wide as `residual`, which is added before the ReLU.
  int conv_onto(std::string name, int input, int residual, int kernel);
  /// Two 3x3 convolutions and a shortcut.
  int residual_block(const std::string& name, int shortcut);
  /// A 1x1 convolution with a bias and nothing after it.
  int linear(std::string name, int input, int channels);
  int upsample(int input);
  /// With a stride of 2.
  int max_pool(int input, int kernel);

  int add(Node node);

  Graph finish(std::vector<int> outputs);

 private:
  Graph graph_;
};

}  // namespace lyco
