#include "settings.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <ranges>

namespace lyco::python {
namespace {

namespace nb = nanobind;

template <typename T, typename Stored = T>
std::optional<Setting> cast_to(nb::handle value) {
  T cast;
  return nb::try_cast(value, cast) ? std::optional<Setting>(Stored(cast)) : std::nullopt;
}

std::optional<Setting> setting_of(nb::handle value, Field::Kind kind) {
  using enum Field::Kind;
  if (value.is_none()) return Setting();
  if (kind == kFlag) return cast_to<bool>(value);
  if (kind == kText) return cast_to<std::filesystem::path, std::string>(value);
  if (kind == kNumbers) return cast_to<std::vector<double>>(value);
  if (kind == kTexts) return cast_to<std::vector<std::string>>(value);
  return cast_to<double>(value);
}

}  // namespace

nb::object to_python(const Field& field) {
  const nb::object value = nb::cast(field.get());
  if (value.is_none()) return field.kind() == Field::Kind::kText ? nb::str("") : value;
  return field.kind() == Field::Kind::kInteger ? nb::int_(value) : value;
}

void assign(const Field& field, nb::handle value) {
  const std::optional<Setting> setting = setting_of(value, field.kind());
  if (!setting)
    throw nb::type_error(nb::str("{} cannot be {!r}").format(field.name, value).c_str());
  if (*setting != field.get()) field.set(*setting);
}

void assign_all(const nb::kwargs& keywords, const std::vector<std::vector<Field>>& lists) {
  auto fields = std::views::join(lists);
  for (const auto [name, value] : keywords) {
    const auto field = std::ranges::find(fields, nb::cast<std::string>(name), &Field::name);
    if (field == fields.end())
      throw nb::type_error(nb::str("there is no option {!r}").format(name).c_str());
    assign(*field, value);
  }
}

}  // namespace lyco::python
