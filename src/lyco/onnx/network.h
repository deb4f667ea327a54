#pragma once

#include "lyco/net/graph.h"
#include "lyco/onnx/value.h"

namespace lyco::exported {

/// The outputs of `graph` on a batch of maps, channels first. Pixels are values from 0 to 1.
std::vector<Value> apply_graph(const Graph& graph, const Tensors& weights, const Value& input);

}  // namespace lyco::exported
