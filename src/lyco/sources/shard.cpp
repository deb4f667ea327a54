#include "lyco/sources/shard.h"

#include <regex>

#include "lyco/core/error.h"

namespace lyco {

std::optional<Shard> parse_shard(std::string_view text) {
  if (text.empty()) return std::nullopt;
  static const std::regex kForm(R"((\d{1,5})/(\d{1,5}))");
  if (std::match_results<std::string_view::const_iterator> parts;
      std::regex_match(text.begin(), text.end(), parts, kForm)) {
    const Shard shard{std::stoi(parts[1]), std::stoi(parts[2])};
    if (shard.number >= 1 && shard.number <= shard.count) return shard;
  }
  throw UsageError("--shard: \"{}\" is not I/N with I from 1 to N, such as 1/8", text);
}

}  // namespace lyco
