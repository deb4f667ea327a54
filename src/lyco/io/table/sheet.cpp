#include "lyco/io/table/sheet.h"

#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/table/csv_reader.h"
#include "lyco/io/table/number_style.h"

namespace lyco {
namespace {

/// The header must be among the first so many lines.
constexpr int kMaxTitleLines = 50;
constexpr std::size_t kMaxColumns = 500;

using Cells = std::vector<std::string>;

bool is_unknown(std::string_view cell) {
  constexpr std::array<std::string_view, 8> kWords{"",    "na",   "n/a", "#n/a",
                                                   "nan", "null", "-",   "."};
  return cell.size() < 5 && std::ranges::count(kWords, lower_case(cell)) > 0;
}

/// A comment, or a spreadsheet's line of totals.
bool is_remark(const Cells& cells) {
  const std::string first = lower_case(cells.front());
  return (cells.size() == 1 && first.starts_with('#')) || first == "total" ||
         first == "grand total";
}

/// The places in `header` of the first of the names in "a|b" that it has.
std::vector<std::size_t> places_of(std::string_view column, const Cells& header) {
  std::vector<std::size_t> places;
  for (const auto name : std::views::split(column, '|')) {
    const std::string key = column_key({name.begin(), name.end()});
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (column_key(header[i]) == key) places.push_back(i);
    }
    if (!places.empty()) break;
  }
  return places;
}

std::string_view first_name(std::string_view column) { return column.substr(0, column.find('|')); }

std::string read_utf8(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension.starts_with(".xls") || extension == ".ods") {
    throw Error("is a workbook; save its sheet as \"CSV UTF-8\"");
  }
  std::string text = read_text(path);
  if (!simdjson::validate_utf8(text)) throw Error("is not UTF-8 text; save it as \"CSV UTF-8\"");
  return text;
}

/// A reader that has just read `header`: the line that has the most of the `required` columns,
/// under the separator that gives it the most.
CsvReader find_header(std::string_view text, const Cells& required, Cells& header) {
  std::optional<CsvReader> best;
  std::vector<std::string_view> lacking;
  for (const char separator : {',', ';', '\t'}) {
    CsvReader reader(text, separator);
    for (Cells cells; reader.line() < kMaxTitleLines && reader.next(cells);) {
      std::vector<std::string_view> absent;
      for (const std::string& column : required) {
        if (places_of(column, cells).empty()) absent.push_back(first_name(column));
      }
      if (best && absent.size() >= lacking.size()) continue;
      std::tie(best, lacking, header) = std::tie(reader, absent, cells);
      if (lacking.empty()) return reader;
    }
  }
  if (!best) throw Error("is empty");
  if (lacking.size() == required.size()) {
    throw Error("has no header; its first line must name the columns {}", fmt::join(lacking, ", "));
  }
  throw Error("line {}: the header lacks {}; it has {}", best->line(), fmt::join(lacking, " and "),
              fmt::join(header, ", "));
}

template <typename T>
std::vector<T> all_known(const Sheet& sheet, std::string_view column,
                         const std::vector<std::optional<T>>& values) {
  std::vector<T> known;
  for (const std::optional<T>& value : values) {
    if (!value) throw Error("{}: has no value; fill it in", sheet.place(known.size(), column));
    known.push_back(*value);
  }
  return known;
}

template <typename Read>
auto read_known(const Sheet& sheet, std::string_view column, const Cells& cells, const Read& read) {
  std::vector<std::optional<decltype(read(""))>> values(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    try {
      if (!cells[i].empty()) values[i] = read(cells[i]);
    } catch (const Error& error) {
      throw Error("{}: {}", sheet.place(i, column), error.what());
    }
  }
  return values;
}

}  // namespace

std::string column_key(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  return key;
}

Sheet::Sheet(const fs::path& path, const std::vector<std::string>& required)
    : file_(path.string()) {
  within(file_, [&] {
    const std::string text = read_utf8(path);
    CsvReader reader = find_header(text, required, header_);
    separator_ = reader.separator();
    const auto drop_empty_end = [](Cells& cells) {
      while (!cells.empty() && cells.back().empty()) cells.pop_back();
    };
    drop_empty_end(header_);
    if (header_.size() > kMaxColumns) throw Error("has more than {} columns", kMaxColumns);

    for (Cells cells; reader.next(cells);) {
      drop_empty_end(cells);
      if (cells.empty() || is_remark(cells) || cells == header_) continue;
      if (cells.size() > header_.size()) {
        throw Error(
            "line {}: has {} cells, but the header names {}; name every column, and put quotes "
            "around a cell that holds \"{}\"",
            reader.line(), cells.size(), header_.size(), separator_);
      }
      starts_.push_back(cells_.size());
      std::ranges::move(cells, std::back_inserter(cells_));
      lines_.push_back(reader.line());
    }
    starts_.push_back(cells_.size());
    if (lines_.empty()) throw Error("has no lines below its header");
  });
}

std::optional<std::size_t> Sheet::find(std::string_view column) const {
  const std::vector<std::size_t> places = places_of(column, header_);
  if (places.size() > 1) {
    throw Error("{}: columns {} and {} are both named {}; rename one", file_, places[0] + 1,
                places[1] + 1, header_[places[0]]);
  }
  return places.empty() ? std::nullopt : std::optional(places.front());
}

std::string_view Sheet::cell(std::size_t entry, std::size_t column) const {
  const std::size_t index = starts_[entry] + column;
  if (index >= starts_[entry + 1]) return {};
  const std::string_view text = cells_[index];
  return text.starts_with('\'') && text.find_first_of("=+-@") == 1 ? text.substr(1) : text;
}

std::string Sheet::place(std::size_t entry, std::string_view column) const {
  std::string place = fmt::format("{}: line {}", file_, line(entry));
  if (column.empty()) return place;
  const auto index = find(column);
  return fmt::format("{}, column {}", place, index ? header_[*index] : first_name(column));
}

std::vector<std::string> Sheet::names(std::string_view column) const {
  const auto index = find(column);
  std::vector<std::optional<std::string>> names(size());
  for (std::size_t i = 0; index && i < size(); ++i) {
    if (!cell(i, *index).empty()) names[i] = cell(i, *index);
  }
  return all_known(*this, column, names);
}

std::vector<double> Sheet::numbers(std::string_view column) const {
  return all_known(*this, column, optional_numbers(column));
}

std::vector<Time> Sheet::times(std::string_view column) const {
  return all_known(*this, column, optional_times(column));
}

std::vector<std::string> Sheet::texts(std::string_view column) const {
  const auto index = find(column);
  Cells texts(size());
  for (std::size_t i = 0; index && i < size(); ++i) {
    if (!is_unknown(cell(i, *index))) texts[i] = cell(i, *index);
  }
  return texts;
}

std::vector<std::optional<double>> Sheet::optional_numbers(std::string_view column) const {
  const Cells cells = texts(column);
  NumberStyle style(/*expect_decimal_point=*/separator_ == ',');
  for (const std::string& text : cells) style.learn_from(text);
  return read_known(*this, column, cells, [&](std::string_view text) { return style.read(text); });
}

std::vector<std::optional<Time>> Sheet::optional_times(std::string_view column) const {
  const Cells cells = texts(column);
  std::set<DateOrder> proven;
  for (const std::string& text : cells) proven.insert(date_order_of(text));
  proven.erase(DateOrder::kUnknown);
  const DateOrder order = proven.size() == 1 ? *proven.begin() : DateOrder::kUnknown;
  return read_known(*this, column, cells,
                    [&](std::string_view text) { return parse_time(text, order); });
}

}  // namespace lyco
