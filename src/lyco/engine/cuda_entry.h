#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lyco/engine/precision.h"
#include "lyco/net/graph.h"

namespace lyco {

/// Takes and gives what `Engine::run` does. Any number of threads may call it at once.
using GraphFunction = std::function<std::vector<cv::Mat>(const cv::Mat&)>;

}  // namespace lyco

/// The entry of the module that links LibTorch. Without a GPU it throws an Error.
extern "C" void lyco_put_on_gpu(const lyco::Graph& graph, const lyco::Tensors& weights,
                                lyco::Precision precision, lyco::GraphFunction& function);
