#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lyco/engine/cuda_entry.h"
#include "lyco/net/model.h"

namespace lyco {

class Plan;
class PreparedGraph;

/// Runs a graph on a GPU, or on oneDNN. One engine serves one thread at a time;
/// its copies share the weights and may run at once.
class Engine {
 public:
  /// `ranges` is needed only for int8.
  Engine(const Graph& graph, const Tensors& weights, const Ranges& ranges, const Backend& backend);
  Engine(const Engine& other);
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// `input` is continuous, 8-bit for pixels and otherwise f32, and its sides are multiples of the
  /// graph's coarsest stride. It may hold its channels as columns. Returns an f32 map for each
  /// output, valid until the next call.
  const std::vector<cv::Mat>& run(const cv::Mat& input);

  /// oneDNN's name for the kernel of each step at this input size.
  std::vector<std::string> kernel_names(cv::Size input_size);

 private:
  Plan& plan_for(cv::Size input_size);

  std::shared_ptr<PreparedGraph> prepared_;
  std::vector<std::unique_ptr<Plan>> plans_;  ///< For the latest few input sizes.
  int cores_;
  GraphFunction on_gpu_;
  std::vector<cv::Mat> from_gpu_;
};

}  // namespace lyco
