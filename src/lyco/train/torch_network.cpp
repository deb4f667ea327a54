#include "lyco/train/torch_network.h"

namespace lyco {
namespace {

constexpr double kNormMomentum = 0.05;

at::Tensor apply_kernel(const Node& node, const at::Tensor& input, const at::Tensor& kernel,
                        const at::Tensor& bias, bool padded) {
  if (node.op == Op::kDeconv)
    return at::conv_transpose2d(input, kernel.transpose(0, 1), bias, node.stride);
  return at::conv2d(input, kernel, bias, node.stride, padded ? node.kernel / 2 : 0, 1, node.groups);
}

at::Tensor convolve(const Node& node, const TorchWeights& weights, const at::Tensor& input,
                    const ForwardOptions& options) {
  using namespace weight_name;
  const auto weight = [&](const char* ending) { return weights.at(node.name + ending); };
  const auto apply = [&](const at::Tensor& kernel, const at::Tensor& bias) {
    const auto type = input.scalar_type();
    return apply_kernel(node, input, kernel.to(type), bias.defined() ? bias.to(type) : bias,
                        options.padded);
  };
  if (!node.norm) return apply(weight(kKernel), weight(kBias));
  if (options.norm == NormMode::kRunning ||
      node.frozen) {  // Folded in, it costs no pass over the map.
    const at::Tensor gain = weight(kNormScale) * (weight(kNormVariance) + kNormEpsilon).rsqrt();
    return apply(weight(kKernel) * gain.view({-1, 1, 1, 1}),
                 weight(kNormShift) - weight(kNormMean) * gain);
  }
  const auto statistic = [&](const char* ending) {
    return options.norm == NormMode::kBatch ? at::Tensor() : weight(ending);
  };
  return at::batch_norm(apply(weight(kKernel), {}), weight(kNormScale), weight(kNormShift),
                        statistic(kNormMean), statistic(kNormVariance), /*training=*/true,
                        kNormMomentum, kNormEpsilon, /*cudnn_enabled=*/true);
}

}  // namespace

TorchWeights to_torch(const Tensors& tensors, at::Device device) {
  TorchWeights weights;
  for (const auto& [name, tensor] : tensors) {
    weights[name] = at::tensor(tensor.values)
                        .view(tensor.shape)
                        .clone(layout_for(std::ssize(tensor.shape)))
                        .to(device);
  }
  return weights;
}

Tensors from_torch(const TorchWeights& weights) {
  Tensors tensors;
  for (const auto& [name, weight] : weights) {
    const at::Tensor plain = weight.detach().cpu().contiguous();
    const std::span values(plain.const_data_ptr<float>(), plain.numel());
    tensors[name] = {plain.sizes().vec(), {values.begin(), values.end()}};
  }
  return tensors;
}

at::Tensor stack_images(const std::vector<cv::Mat>& images, at::Device reader) {
  const cv::Mat& first = images.front();
  const at::Tensor stack = at::empty(
      {std::ssize(images), first.rows, first.cols, first.channels()},
      at::dtype(first.depth() == CV_8U ? at::kByte : at::kFloat).pinned_memory(reader.is_cuda()));
  for (std::int64_t i = 0; const cv::Mat& image : images)
    image.copyTo(cv::Mat(first.size(), first.type(), stack[i++].data_ptr()));
  return stack.permute({0, 3, 1, 2});
}

cv::Mat copy_to_mat(const at::Tensor& maps, std::int64_t index) {
  const at::Tensor map = maps.detach()[index].permute({1, 2, 0}).to(at::kFloat).cpu().contiguous();
  const auto side = [&](int axis) { return static_cast<int>(map.size(axis)); };
  return cv::Mat(side(0), side(1), CV_32FC(side(2)), map.data_ptr()).clone();
}

std::vector<at::Tensor> forward(const Graph& graph, const TorchWeights& weights,
                                const at::Tensor& input, const ForwardOptions& options) {
  std::vector<at::Tensor> values;
  for (const Node& node : graph.nodes) {
    at::Tensor value;
    if (node.has_weights()) {
      value = convolve(node, weights, values[node.input], options);
      if (node.residual != kNoNode) value.add_(values[node.residual]);
      if (node.relu) value.relu_();
    } else if (node.op == Op::kMaxPool) {
      value = at::max_pool2d(values[node.input], node.kernel, node.stride, node.kernel / 2);
    } else if (node.op == Op::kUpsample) {
      const at::Tensor& source = values[node.input];
      value = at::upsample_nearest2d(source, {2 * source.size(2), 2 * source.size(3)});
    } else {
      value = send(input, weights.begin()->second.device());
      value = (node.op == Op::kPixels ? value / 255 : value)
                  .to(options.bf16 ? at::kBFloat16 : at::kFloat)
                  .contiguous(at::MemoryFormat::ChannelsLast);
    }
    if (options.observe) options.observe(node, value);
    values.push_back(value);
  }
  std::vector<at::Tensor> outputs;
  outputs.reserve(graph.outputs.size());
  for (const int output : graph.outputs) outputs.push_back(values[output]);
  return outputs;
}

at::Tensor cut_windows(const at::Tensor& features, const std::vector<Window>& windows, int cells) {
  // The maps go one below another, and so do the windows' grids. grid_sampler takes points from -1
  // to 1 across that stack.
  const auto width = static_cast<double>(features.size(3));
  const auto height = static_cast<double>(features.size(2));
  const double stack_height = height * static_cast<double>(features.size(0));
  std::vector<float> axes;
  for (const auto& [map, box] : windows) {
    for (int i = 0; i < cells; ++i) {
      const double share = (i + 0.5) / cells;
      const double y = map * height + std::clamp(box.y + share * box.height, 0.5, height - 0.5);
      axes.push_back(static_cast<float>(2 * (box.x + share * box.width) / width - 1));
      axes.push_back(static_cast<float>(2 * y / stack_height - 1));
    }
  }
  const at::Tensor along = send(at::tensor(axes), features.device()).view({-1, cells, 2});
  const at::Tensor points = at::stack(
      at::broadcast_tensors({along.select(2, 0).unsqueeze(1), along.select(2, 1).unsqueeze(2)}), 3);
  const at::Tensor stack = features.to(at::kFloat)
                               .permute({0, 2, 3, 1})
                               .flatten(0, 1)
                               .unsqueeze(0)
                               .permute({0, 3, 1, 2});
  constexpr int kBilinear = 0;
  constexpr int kHoldBorder = 1;
  return at::grid_sampler(stack, points.view({1, -1, cells, 2}), kBilinear, kHoldBorder,
                          /*align_corners=*/false)
      .view({features.size(1), -1, cells, cells})
      .transpose(0, 1);
}

}  // namespace lyco
