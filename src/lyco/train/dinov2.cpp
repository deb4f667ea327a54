#include "lyco/train/dinov2.h"

#include <fmt/format.h>

#include "lyco/core/error.h"
#include "lyco/net/maskrcnn.h"

namespace lyco {
namespace {

constexpr std::int64_t kHeadWidth = 64;
constexpr const char* kPatches = "embeddings.patch_embeddings.projection";

}  // namespace

DinoV2::DinoV2(const Tensors& tensors, at::Device device, at::ScalarType type)
    : weights_(to_torch(tensors, device)) {
  for (auto& [name, tensor] : weights_) tensor = tensor.to(type);
  const auto by_colour = [&](const auto& values) {
    return at::tensor(at::ArrayRef(values)).view({3, 1, 1}).to(device, type);
  };
  mean_ = by_colour(kImageNetMean);
  deviation_ = by_colour(kImageNetDeviation);
}

std::int64_t DinoV2::width() const { return weight("embeddings.cls_token").size(-1); }

at::Tensor DinoV2::features(const at::Tensor& pixels, std::int64_t rows,
                            std::int64_t columns) const {
  at::Tensor tokens = embed(pixels, rows, columns);
  for (int i = 0; weights_.contains(fmt::format("encoder.layer.{}.norm1.weight", i)); ++i) {
    const std::string layer = fmt::format("encoder.layer.{}.", i);
    tokens.addcmul_(attend(normalise(tokens, layer + "norm1"), layer + "attention."),
                    weight(layer + "layer_scale1.lambda1"));
    const at::Tensor hidden = at::gelu(linear(normalise(tokens, layer + "norm2"), layer + "mlp.fc1"));
    tokens.addcmul_(linear(hidden, layer + "mlp.fc2"), weight(layer + "layer_scale2.lambda1"));
  }
  return normalise(tokens.slice(1, 1), "layernorm")
      .unflatten(1, {rows, columns})
      .permute({0, 3, 1, 2});
}

const at::Tensor& DinoV2::weight(const std::string& name) const {
  if (!weights_.contains(name)) throw Error("holds no DINOv2: it has no tensor {}", name);
  return weights_.at(name);
}

at::Tensor DinoV2::linear(const at::Tensor& tokens, const std::string& name) const {
  return at::linear(tokens, weight(name + ".weight"), weight(name + ".bias"));
}

at::Tensor DinoV2::normalise(const at::Tensor& tokens, const std::string& name) const {
  return at::layer_norm(tokens, {tokens.size(2)}, weight(name + ".weight"), weight(name + ".bias"),
                        1e-6);
}

/// [image, token, channel]: the class token, then a token for each patch.
at::Tensor DinoV2::embed(const at::Tensor& pixels, std::int64_t rows, std::int64_t columns) const {
  const at::Tensor kernel = weight(std::string(kPatches) + ".weight");
  const std::int64_t patch = kernel.size(2);
  const at::Tensor scaled = at::upsample_bilinear2d(
      (pixels - mean_) / deviation_, {rows * patch, columns * patch}, /*align_corners=*/false);
  const at::Tensor patches = scaled.unfold(2, patch, patch)
                                 .unfold(3, patch, patch)
                                 .permute({0, 2, 3, 4, 5, 1})
                                 .reshape({pixels.size(0), rows * columns, -1});
  const at::Tensor tokens = at::linear(patches, kernel.permute({0, 2, 3, 1}).flatten(1),
                                       weight(std::string(kPatches) + ".bias"));

  const at::Tensor positions = weight("embeddings.position_embeddings");
  const std::int64_t side = std::lround(std::sqrt(positions.size(1) - 1));
  const at::Tensor stored = positions.slice(1, 1).view({side, side, -1}).permute({2, 0, 1});
  const at::Tensor grid =
      at::upsample_bilinear2d(stored.unsqueeze(0), {rows, columns}, /*align_corners=*/false);
  const at::Tensor first = weight("embeddings.cls_token") + positions.slice(1, 0, 1);
  return at::cat({first.expand({pixels.size(0), 1, -1}), tokens + by_cell(grid)}, 1);
}

at::Tensor DinoV2::attend(const at::Tensor& tokens, const std::string& name) const {
  const auto heads = [&](const char* part) {
    return linear(tokens, name + "attention." + part).unflatten(2, {-1, kHeadWidth}).transpose(1, 2);
  };
  const at::Tensor mixed =
      at::scaled_dot_product_attention(heads("query"), heads("key"), heads("value"));
  return linear(mixed.transpose(1, 2).flatten(2), name + "output.dense");
}

}  // namespace lyco
