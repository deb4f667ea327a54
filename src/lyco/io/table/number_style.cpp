#include "lyco/io/table/number_style.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "lyco/core/error.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr double kLargest = 1e15;

bool holds(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

/// With the signs and the spaces between thousands that spreadsheets write, in ASCII.
std::string in_ascii(std::string_view cell) {
  constexpr std::array<std::pair<std::string_view, char>, 5> kSigns{
      {{"\u2212", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}, {"\u2019", ' '}, {"'", ' '}}};
  std::string text;
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  while (!cell.empty()) {
    std::pair<std::string_view, char> next{cell.substr(0, 1), cell.front()};
    for (const auto& sign : kSigns) next = cell.starts_with(sign.first) ? sign : next;
    text += next.second;
    cell.remove_prefix(next.first.size());
  }
  return text;
}

/// Whether `whole` is digits in threes, as 1,234,567 is with a comma as its `mark`.
bool is_grouped(std::string_view whole, char mark) {
  if (whole.starts_with('-')) whole.remove_prefix(1);
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole.front() == '0') return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if ((whole.size() - i) % 4 == 0 ? whole[i] != mark : !holds(kDigits, whole[i])) return false;
  }
  return true;
}

/// The number that `text` is if `mark` is its decimal mark.
std::optional<double> read_with(std::string text, char mark) {
  const std::size_t whole_size = std::min(text.find(mark), text.size());
  const bool has_mark = whole_size < text.size();
  const char other = mark == '.' ? ',' : '.';
  for (const char separator : {other, ' '}) {
    if (!is_grouped(std::string_view(text).substr(0, whole_size), separator)) continue;
    if (has_mark && text.find(separator, whole_size) != std::string::npos) return std::nullopt;
    std::erase(text, separator);
    break;
  }
  if (holds(text, other)) return std::nullopt;
  std::ranges::replace(text, mark, '.');
  return parse_number(text);
}

}  // namespace

void NumberStyle::learn_from(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos) return;
  const std::string text = in_ascii(cell);
  const bool with_point = read_with(text, '.').has_value();
  if (with_point == read_with(text, ',').has_value()) return;
  const auto note = [&](char mark, std::string& marks) {
    if (holds(text, mark) && !holds(marks, mark)) marks += mark;
  };
  note(with_point ? '.' : ',', decimal_marks_);
  note(with_point ? ',' : '.', thousands_marks_);
}

double NumberStyle::read(std::string_view cell) const {
  const std::string text = in_ascii(cell);
  const std::optional<double> with_point = read_with(text, '.');
  const std::optional<double> with_comma = read_with(text, ',');
  const double value = with_point.value_or(with_comma.value_or(kLargest));
  if (std::abs(value) >= kLargest) {
    throw Error("\"{}\" is not a number of up to 15 digits; write digits only, with no unit", cell);
  }
  if (!with_point || !with_comma || *with_point == *with_comma) return value;

  const char mark = holds(text, '.') ? '.' : ',';
  const double small = mark == '.' ? *with_point : *with_comma;
  const double large = mark == '.' ? *with_comma : *with_point;
  const bool decimal = holds(decimal_marks_, mark) ||
                       (mark == '.' && expect_decimal_point_ && decimal_marks_.empty());
  if (decimal == holds(thousands_marks_, mark)) {
    throw Error("\"{0}\" may be {1} or {2}; write it as {0}0 or as {2}", cell, small, large);
  }
  return decimal ? small : large;
}

}  // namespace lyco
