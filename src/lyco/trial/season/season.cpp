#include "lyco/trial/season/season.h"

#include <algorithm>

#include "lyco/io/table/sheet.h"

namespace lyco {
std::optional<std::size_t> Season::find(std::string_view column) const {
  const auto found = std::ranges::find(header, column_key(column), column_key);
  if (found == header.end()) return std::nullopt;
  return found - header.begin();
}

std::optional<double> SeasonColumn::operator()(const Season::Line& line) const {
  const double* number = place_ ? std::get_if<double>(&line.values[*place_]) : nullptr;
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

std::string Season::Line::text(std::size_t column) const {
  const auto* text = std::get_if<std::string>(&values[column]);
  return text != nullptr ? *text : "";
}

}  // namespace lyco
