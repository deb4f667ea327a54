#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/engine/cuda_entry.h"
#include "lyco/net/model.h"

namespace lyco {

struct InputShape;
class Plan;
class PreparedGraph;

/// How an engine hands over its outputs.
enum class Outputs : std::uint8_t {
  kFloats,
  kMayBeBytes,  ///< In int8, those that cannot be negative are 255ths of their range.
};

/// Runs a graph on a GPU, or on oneDNN. One engine serves one thread at a time;
/// its copies share the weights and may run at once.
class Engine {
 public:
  /// `ranges` is needed only for int8.
  Engine(const Graph& graph, const Tensors& weights, const Ranges& ranges, const Backend& backend,
         Outputs outputs = Outputs::kFloats);
  Engine(const Engine& other);
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// `input` is continuous, and its sides are multiples of the graph's coarsest stride. It may hold
  /// its channels as columns. Pixels are bytes; other inputs are f32 or, in int8, 255ths of their
  /// range. Returns a map for each output, valid until the next call. On a CPU, `input` and
  /// the outputs may be `count` maps, one below another.
  const std::vector<cv::Mat>& run(const cv::Mat& input, int count = 1);

  /// oneDNN's name for the kernel of each step at this input size.
  std::vector<std::string> kernel_names(cv::Size input_size);

 private:
  Plan& plan_for(const InputShape& shape);

  std::shared_ptr<PreparedGraph> prepared_;
  std::vector<std::unique_ptr<Plan>> plans_;  ///< For the latest few input sizes.
  int cores_;
  GraphFunction on_gpu_;
  std::vector<cv::Mat> from_gpu_;
};

}  // namespace lyco
