#include "lyco/io/video/lz4.h"

#include <stdexcept>

// Linked as a library, it would take the place of the other version inside librealsense.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace lyco {
namespace {

/// Throws std::out_of_range past the end.
std::string_view take_bytes(std::string_view& rest, std::size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest = rest.substr(count);
  return taken;
}

/// Little-endian.
std::size_t take_number(std::string_view& rest, std::size_t bytes) {
  std::size_t number = 0;
  for (std::size_t shift = 0; const char byte : take_bytes(rest, bytes))
    number += std::size_t{static_cast<unsigned char>(byte)} << (8 * shift++);
  return number;
}

/// Four bits hold a length under 15; bytes are added to that until one is not 255.
std::size_t take_length(std::string_view& rest, std::size_t length) {
  for (std::size_t more = length == 15 ? 255 : 0; more == 255; length += more)
    more = take_number(rest, 1);
  return length;
}

/// A block is a series of plain bytes, each followed by a repeat of earlier output.
bool unpack_block(std::string_view block, std::size_t limit, std::string& out) {
  while (!block.empty()) {
    const std::size_t token = take_number(block, 1);
    out += take_bytes(block, take_length(block, token / 16));
    if (block.empty()) break;
    const std::size_t back = take_number(block, 2);
    const std::size_t end = out.size() + take_length(block, token % 16) + 4;
    if (back == 0 || back > out.size() || end > limit) return false;
    // The repeat may reach into itself.
    for (const std::size_t from = out.size() - back; out.size() < end;)
      out.append(out, from, end - out.size());
  }
  return true;
}

}  // namespace

std::optional<std::string> unpack_lz4(std::string_view frame, std::size_t size) {
  constexpr std::size_t kMagic = 0x184D2204;
  constexpr std::size_t kHasBlockChecksums = 16;
  constexpr std::size_t kHasSize = 8;
  constexpr std::size_t kHasChecksum = 4;
  constexpr std::size_t kIsPlain = 0x80000000;
  std::string out;
  try {
    if (take_number(frame, 4) != kMagic) return std::nullopt;
    const std::size_t flags = take_number(frame, 1);
    take_bytes(frame, (flags & kHasSize) != 0 ? 10 : 2);
    while (const std::size_t head = take_number(frame, 4)) {
      const std::string_view block = take_bytes(frame, head % kIsPlain);
      if (head >= kIsPlain) out += block;
      if (head < kIsPlain && !unpack_block(block, size, out)) return std::nullopt;
      if ((flags & kHasBlockChecksums) != 0) take_bytes(frame, 4);
    }
    if ((flags & kHasChecksum) != 0 && take_number(frame, 4) != XXH32(out.data(), out.size(), 0))
      return std::nullopt;
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
  return out.size() == size ? std::optional(std::move(out)) : std::nullopt;
}

}  // namespace lyco
