#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lyco {

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;  ///< The last axis varies fastest.

  static Tensor filled(std::vector<std::int64_t> shape, float value);
  bool operator==(const Tensor&) const = default;
};

using Tensors = std::map<std::string, Tensor>;

struct Safetensors {
  Tensors tensors;
  std::map<std::string, std::string> metadata;
};

enum class StoredAs : std::uint8_t { kF16, kF32 };

/// Adds a checksum of the contents to the metadata, which `decode_safetensors` verifies.
std::string encode_safetensors(const Safetensors& contents, StoredAs type);
Safetensors decode_safetensors(std::string_view bytes);

}  // namespace lyco
