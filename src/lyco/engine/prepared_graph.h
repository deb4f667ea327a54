#pragma once

#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "lyco/engine/layers.h"

namespace lyco {

const dnnl::engine& cpu_engine();

/// What all plans of a graph share, on any thread: its layers, and their kernels as oneDNN wants
/// them laid out.
class PreparedGraph {
 public:
  PreparedGraph(Graph graph, std::vector<Layer> layers)
      : graph_(std::move(graph)), layers_(std::move(layers)) {}

  const Graph& graph() const { return graph_; }
  const Layer& layer(int node) const { return layers_[node]; }
  dnnl::memory packed_kernel(int node, const dnnl::memory::desc& layout);

 private:
  Graph graph_;
  std::vector<Layer> layers_;
  std::mutex mutex_;
  std::multimap<int, dnnl::memory> packed_;
};

}  // namespace lyco
