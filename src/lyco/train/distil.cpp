#include "lyco/train/distil.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/grad_mode.h>

#include "lyco/core/error.h"
#include "lyco/net/model_file.h"
#include "lyco/train/dinov2.h"

namespace lyco {
namespace {

constexpr std::int64_t kHidden = 256;
constexpr const char* kFirst = "projector.first";
constexpr const char* kSecond = "projector.second";
/// The teacher costs more than the student, so it sees one in so many of the crops.
constexpr std::int64_t kOneIn = 2;

const Node& node_named(const Graph& graph, const std::string& name) {
  const auto node = std::ranges::find(graph.nodes, name, &Node::name);
  if (node == graph.nodes.end()) throw Error("distilling needs a model with a dense head");
  return *node;
}

}  // namespace

Distiller::Distiller(const Safetensors& teacher, const Model& student, at::Device device,
                     bool bf16) {
  std::int64_t width = 0;
  if (is_model(teacher)) {
    Model model = decode_model(teacher);
    layer_ = "head.mix";
    const Node& last = node_named(model.image_graph, layer_);
    width = last.channels;
    const int index = static_cast<int>(&last - model.image_graph.nodes.data());
    model.image_graph.nodes.resize(index + 1);
    model.image_graph.outputs = {index};
    teacher_ = [graph = model.image_graph, weights = to_torch(model.weights, device),
                bf16](const at::Tensor& pixels) {
      return forward(graph, weights, pixels * 255, {.bf16 = bf16}).front();
    };
  } else {
    const DinoV2 network(teacher.tensors, device, bf16 ? at::kBFloat16 : at::kFloat);
    layer_ = "pyramid4.lateral";
    width = network.width();
    teacher_ = [network](const at::Tensor& pixels) {
      return network.features(pixels, pixels.size(2) / 16, pixels.size(3) / 16);
    };
  }
  const at::Generator generator = at::detail::createCPUGenerator(1);
  const auto draw = [&](std::int64_t rows, std::int64_t columns) {
    return (at::randn({rows, columns}, generator) / std::sqrt(3 * columns)).to(device);
  };
  projector_[kFirst] = draw(kHidden, node_named(student.image_graph, layer_).channels);
  projector_[kSecond] = draw(width, kHidden);
}

at::Tensor Distiller::loss(const at::Tensor& pixels, const at::Tensor& features) const {
  const std::int64_t count = (pixels.size(0) + kOneIn - 1) / kOneIn;
  at::Tensor wanted;
  {
    const at::NoGradGuard no_gradients;
    wanted = by_cell(teacher_(pixels.slice(0, 0, count)));
    // What all cells have in common says nothing.
    wanted = wanted - wanted.mean(0);
  }
  const auto layer = [&](const at::Tensor& input, const char* name) {
    return at::linear(input, projector_.at(name).to(input.scalar_type()));
  };
  const at::Tensor found = layer(layer(by_cell(features.slice(0, 0, count)), kFirst).relu(), kSecond);
  const auto length = [](const at::Tensor& rows) { return rows.norm(2, {1}).to(at::kFloat); };
  const at::Tensor products = (found * wanted).sum(1, /*keepdim=*/false, at::kFloat);
  return 1 - (products / (length(found) * length(wanted) + 1e-3)).mean();
}

}  // namespace lyco
