#pragma once

#include <optional>
#include <string_view>

namespace lyco {

/// One of `count` parts of a run. Each is a stretch of whole files, with about as many frames as
/// the others.
struct Shard {
  int number = 1;  ///< From 1.
  int count = 1;
};

/// From "I/N", or nothing from an empty text. Anything else is a UsageError.
std::optional<Shard> parse_shard(std::string_view text);

}  // namespace lyco
