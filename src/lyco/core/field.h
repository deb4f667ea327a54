#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace lyco {

/// A field's value on its way to or from a command line, a file or Python. The first is "not set".
using Setting = std::variant<std::monostate, bool, double, std::string, std::vector<double>,
                             std::vector<std::string>>;

/// One member of a struct of settings. Flags, help, run.json, rig.toml and Python's keywords are
/// all made from the lists that the `fields_of` functions give.
struct Field {
  enum class Kind : std::uint8_t { kFlag, kInteger, kNumber, kText, kNumbers, kTexts };
  struct Limits {
    double low = 0;
    double high = 0;
  };

  const char* name;
  std::variant<bool*, int*, std::optional<int>*, double*, std::optional<double>*, std::string*,
               std::optional<std::string>*, std::span<double>, std::vector<std::string>*>
      member;
  const char* help = "";  ///< Without one, the field has no flag on the command line.
  const char* placeholder = "";
  Limits limits;                         ///< Of every number.
  std::span<const char* const> choices;  ///< Of a text; none allows any.
  const char* flag = nullptr;            ///< Default: the name, with dashes.

  const char* bare = nullptr;  ///< The value of a flag that is given without one.

  Kind kind() const;
  /// An empty text or list is not set.
  Setting get() const;
  /// A value that does not fit is a UsageError that starts with the field's name.
  void set(const Setting& value) const;
};

/// Refuses settings that a program has filled in past their fields' limits.
template <typename Settings>
void check_fields(Settings settings) {
  Settings untouched;
  const std::vector<Field> defaults = fields_of(untouched);
  for (std::size_t i = 0; const Field& field : fields_of(settings)) {
    if (field.get() != defaults[i++].get()) field.set(field.get());
  }
}

/// The value of an enumeration whose `names` are in order. `word` is one of them.
template <typename Enum>
Enum chosen(std::string_view word, std::span<const char* const> names) {
  return static_cast<Enum>(std::ranges::find(names, word) - names.begin());
}

}  // namespace lyco
