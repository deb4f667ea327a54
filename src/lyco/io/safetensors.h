#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lyco/core/tensor.h"

namespace lyco {

struct Safetensors {
  Tensors tensors;
  std::map<std::string, std::string> metadata;
};

enum class StoredAs : std::uint8_t { kF16, kF32 };

/// Adds a checksum of the contents to the metadata, which `decode_safetensors` verifies.
std::string encode_safetensors(const Safetensors& contents, StoredAs type);
Safetensors decode_safetensors(std::string_view bytes);

}  // namespace lyco
