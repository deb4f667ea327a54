#include "lyco/core/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lyco/core/text.h"

namespace lyco {

double round_to(double number, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(number * scale) / scale + 0.0;  // The sum turns -0 into 0.
}

Cell to_cell(float number) { return to_cell(parse_number(fmt::to_string(number))); }

Cell Column::written(std::size_t line) const {
  Cell value = cell(line);
  if (const double* number = std::get_if<double>(&value)) {
    if (!std::isfinite(*number)) return {};
    if (decimals) return round_to(*number, *decimals);
  }
  return type == Type::kName && value == Cell("") ? Cell() : value;
}

const Column* Table::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

}  // namespace lyco
