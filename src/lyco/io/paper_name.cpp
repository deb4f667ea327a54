#include "lyco/io/paper_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "lyco/core/text.h"

namespace lyco {
namespace {

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// Whether `field` is `prefix` and then digits: so many, or any number.
bool is_field(std::string_view field, std::string_view prefix, std::size_t digits = 0) {
  return field.starts_with(prefix) && is_digits(field.substr(prefix.size())) &&
         (digits == 0 || field.size() == prefix.size() + digits);
}

}  // namespace

PaperName parse_paper_name(std::string_view path) {
  std::string_view stem = path.substr(path.rfind('/') + 1);
  stem = stem.substr(0, stem.rfind('.'));
  PaperName name;
  std::string_view before;
  for (const auto part : stem | std::views::split('_') | std::views::drop(1)) {
    const std::string_view field(part.begin(), part.end());
    if (is_field(before, "T", 8) && is_field(field, "", 6)) {
      name.time =
          fmt::format("{}-{}-{}T{}:{}:{}", before.substr(1, 4), before.substr(5, 2),
                      before.substr(7), field.substr(0, 2), field.substr(2, 2), field.substr(4));
    }
    if (is_field(field, "R")) name.row = field.substr(1);
    if (is_field(field, "P") || is_field(field, "P-")) {
      name.position_mm = parse_number(field.substr(1));
    }
    if (is_field(field, "H", 4)) name.camera = field.substr(1);
    if (is_field(field, "A+")) name.angle_deg = parse_number(field.substr(2));
    if (is_field(field, "A-")) name.angle_deg = parse_number(field.substr(1));
    before = field;
  }
  return name;
}

}  // namespace lyco
