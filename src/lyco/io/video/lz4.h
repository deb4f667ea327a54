#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lyco {

/// Unpacks one LZ4 frame, as bags hold them. Nothing if it is damaged, or not `size` bytes.
std::optional<std::string> unpack_lz4(std::string_view frame, std::size_t size);

}  // namespace lyco
