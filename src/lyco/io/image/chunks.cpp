#include "lyco/io/image/chunks.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

namespace lyco {
namespace {

std::string_view find_chunk(std::string_view bytes, std::string_view name) {
  const bool png = bytes.starts_with("\x89PNG");
  if (!png && !bytes.starts_with("RIFF")) return {};
  for (std::size_t at = png ? 8 : 12; at + 8 <= bytes.size();) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < 4; ++i)
      size = size * 256 + static_cast<unsigned char>(bytes[at + (png ? i : 7 - i)]);
    if (bytes.substr(at + (png ? 4 : 0), 4) == name) return bytes.substr(at + 8, size);
    at += 8 + size + (png ? 4 : size % 2);  // A checksum follows in PNG, and padding in WebP.
  }
  return {};
}

}  // namespace

std::string profile_chunk(std::string_view bytes) {
  constexpr std::size_t kMaxProfileBytes = 4 << 20;
  std::string_view packed = find_chunk(bytes, "iCCP");
  if (packed.empty()) return std::string(find_chunk(bytes, "ICCP"));
  // First come the profile's name, a zero and the method of compression.
  packed.remove_prefix(std::min(packed.find('\0') + 2, packed.size()));
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string profile(kMaxProfileBytes, '\0');
  std::size_t size = 0;
  const auto status = libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(),
                                                 profile.data(), profile.size(), &size);
  return status == LIBDEFLATE_SUCCESS ? profile.substr(0, size) : "";
}

std::string_view exif_chunk(std::string_view bytes) {
  return find_chunk(bytes, bytes.starts_with("RIFF") ? "EXIF" : "eXIf");
}

}  // namespace lyco
