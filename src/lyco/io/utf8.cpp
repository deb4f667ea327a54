#include "lyco/io/utf8.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>

namespace lyco {
namespace {

bool is_writable(std::string_view text) {
  return simdjson::validate_utf8(text) && text.find("\xEF\xBF\xBE") == std::string_view::npos &&
         text.find("\xEF\xBF\xBF") == std::string_view::npos;
}

}  // namespace

std::string escape_bad_utf8(std::string_view text) {
  if (is_writable(text)) return std::string(text);
  std::string escaped;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const std::string_view character = text.substr(0, std::max(std::countl_one(lead), 1));
    const bool kept = is_writable(character);
    escaped += kept ? std::string(character) : fmt::format("%{:02X}", lead);
    text.remove_prefix(kept ? character.size() : 1);
  }
  return escaped;
}

}  // namespace lyco
