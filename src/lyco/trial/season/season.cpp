#include "lyco/trial/season/season.h"

#include <algorithm>
#include <ranges>

#include "lyco/io/table/sheet.h"

namespace lyco {

std::optional<std::size_t> Season::find(std::string_view column) const {
  for (const auto name : std::views::split(column, '|')) {
    const auto found =
        std::ranges::find(header, column_key({name.begin(), name.end()}), column_key);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

std::vector<std::string> Season::survey_names() const {
  const auto names = std::views::transform(surveys, &Survey::name);
  return {names.begin(), names.end()};
}

std::optional<double> SeasonColumn::operator()(const Season::Line& line) const {
  const double* number = place_ ? std::get_if<double>(&line.values[*place_]) : nullptr;
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

std::string Season::Line::text(std::optional<std::size_t> column) const {
  const auto* text = column ? std::get_if<std::string>(&values[*column]) : nullptr;
  return text != nullptr ? *text : "";
}

}  // namespace lyco
