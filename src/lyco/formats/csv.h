#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

namespace lyco {

/// A cell for text, quoted where it has to be. Text that a spreadsheet would run as a formula gets
/// an apostrophe in front.
std::string csv_cell(std::string_view text);

template <typename Number>
  requires std::is_arithmetic_v<Number>
std::string csv_cell(Number number) {
  return fmt::to_string(+number);  // Yes and no become 1 and 0.
}

template <typename T>
std::string csv_cell(const std::optional<T>& value) {
  return value ? csv_cell(*value) : "NA";
}

template <typename... Cells>
std::string csv_row(const Cells&... cells) {
  std::string row;
  ((row += csv_cell(cells) + ','), ...);
  row.back() = '\n';
  return row;
}

}  // namespace lyco
