#include "lyco/train/device.h"

void lyco_put_on_gpu(const lyco::Graph& graph, const lyco::Tensors& weights,
                     lyco::Precision precision, lyco::GraphFunction& function) {
  function = lyco::torch_function(graph, weights, precision == lyco::Precision::kBf16,
                                  lyco::torch_device(lyco::Device::kCuda));
}
