#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lyco {

/// What spellings of one row, side or camera share. They may differ in case, in leading zeros, in
/// the ".0" that pandas adds, and in full-width letters and digits.
std::string name_key(std::string_view name);
inline bool same_name(std::string_view a, std::string_view b) { return name_key(a) == name_key(b); }

/// Finds the name that a user's table means, where it is spelt a little differently.
class NameMatcher {
 public:
  NameMatcher(const std::set<std::string>& known, std::string noun);

  /// `name` itself, or else the only known one that differs from it just as `same_name` allows, in
  /// punctuation, in leading zeros and in a leading `noun` or its initial. With "row", 02, R2 and
  /// Row 2 are all 2.
  std::optional<std::string> match(const std::string& name) const;

 private:
  std::string noun_;
  std::map<std::vector<std::string>, std::set<std::string>> by_words_;
};

/// "a, b, c and 12 more", in natural order.
std::string list_some(const std::set<std::string>& names);

}  // namespace lyco
