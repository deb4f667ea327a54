#include "lyco/trial/names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>
#include <vector>

#include "lyco/core/text.h"

namespace lyco {
namespace {

/// The runs of letters and of digits in a name.
using Words = std::vector<std::string>;

Words words_of(std::string_view name, const std::string& noun) {
  Words words;
  bool in_word = false;
  for (const char c : name_key(name)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool digit = std::isdigit(byte) != 0;
    const bool was_in_word = std::exchange(in_word, byte >= 128 || std::isalnum(byte) != 0);
    if (!in_word) continue;
    if (!was_in_word || digit != (words.back().back() <= '9' && words.back().back() >= '0')) {
      words.emplace_back();
    }
    if (words.back() == "0") words.back().clear();
    words.back() += c;
  }
  if (words.size() > 1 && (words.front() == noun || words.front() == noun.substr(0, 1))) {
    words.erase(words.begin());
  }
  return words;
}

}  // namespace

std::string name_key(std::string_view name) {
  std::string narrow;
  while (!name.empty()) {
    // U+FF01 to U+FF5E are the full-width forms of "!" to "~". In UTF-8 they are three bytes.
    const bool is_wide = name.size() >= 3 && name.substr(0, 3) >= "！" && name.substr(0, 3) <= "～";
    narrow += is_wide ? static_cast<char>(0x20 + (name[1] & 1) * 0x40 + (name[2] & 0x3F)) : name[0];
    name.remove_prefix(is_wide ? 3 : 1);
  }
  std::string_view key = narrow;
  if (key.ends_with(".0")) key.remove_suffix(2);
  while (key.size() > 1 && key.front() == '0') key.remove_prefix(1);
  return lower_case(key);
}

NameMatcher::NameMatcher(const std::set<std::string>& known, std::string noun)
    : noun_(std::move(noun)) {
  for (const std::string& name : known) by_words_[words_of(name, noun_)].insert(name);
}

std::optional<std::string> NameMatcher::match(const std::string& name) const {
  const auto alike = by_words_.find(words_of(name, noun_));
  if (alike == by_words_.end()) return std::nullopt;
  if (alike->second.contains(name)) return name;
  return alike->second.size() == 1 ? std::optional(*alike->second.begin()) : std::nullopt;
}

std::string list_some(const std::set<std::string>& names) {
  constexpr std::size_t kShown = 8;
  std::vector<std::string> sorted(names.begin(), names.end());
  std::ranges::sort(sorted, natural_less);
  sorted.resize(std::min(sorted.size(), kShown));
  const std::string list = fmt::to_string(fmt::join(sorted, ", "));
  return names.size() > kShown ? fmt::format("{} and {} more", list, names.size() - kShown) : list;
}

}  // namespace lyco
