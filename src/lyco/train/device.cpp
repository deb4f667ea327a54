#include "lyco/train/device.h"

#include <ATen/core/grad_mode.h>
#include <torch/cuda.h>

#include "lyco/core/error.h"
#include "lyco/train/torch_network.h"

namespace lyco {

at::Device torch_device(Device device) {
  if (device == Device::kCpu) return at::kCPU;
  if (!at::detail::getCUDAHooks().isBuilt()) {
    throw Error(
        "this lyco was built for the CPU alone; use --device cpu, or for an NVIDIA GPU build it "
        "with `make CUDA=1`");
  }
  if (!torch::cuda::is_available()) {
    throw Error(
        "no NVIDIA GPU was found; check `nvidia-smi` and CUDA_VISIBLE_DEVICES, or use --device "
        "cpu");
  }
  // Otherwise f32 would keep only ten bits in convolutions, and differ from the CPU's.
  at::globalContext().setAllowTF32CuDNN(false);
  return at::kCUDA;
}

GraphFunction torch_function(const Graph& graph, const Tensors& weights, bool bf16,
                             at::Device device) {
  Tensors own;
  for (const auto& [name, shape] : weight_shapes(graph)) own[name] = weights.at(name);
  return [graph, bf16, held = to_torch(own, device)](const cv::Mat& input) {
    const at::NoGradGuard no_gradients;
    const at::Tensor values =
        at::from_blob(input.data, std::int64_t{input.rows} * input.cols * input.channels(),
                      input.depth() == CV_8U ? at::kByte : at::kFloat);
    const at::Tensor batch =
        values.view({1, input.rows, -1, graph.nodes[0].channels}).permute({0, 3, 1, 2});
    std::vector<cv::Mat> maps;
    for (const at::Tensor& output : forward(graph, held, batch, {.bf16 = bf16}))
      maps.push_back(copy_to_mat(output, 0));
    return maps;
  };
}

}  // namespace lyco
