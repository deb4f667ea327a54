#include "lyco/io/table/sheet.h"

#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <functional>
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

/// "Total", and what a spreadsheet's subtotals make of it: "P1 Total", "Grand total:".
bool says_total(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kWords{"total",  "totals", "subtotal", "totaal",
                                                   "totale", "gesamt", "summe"};
  if (cell.ends_with(':')) cell.remove_suffix(1);
  const std::string_view last_word = cell.substr(cell.rfind(' ') + 1);
  return last_word.size() < 9 && std::ranges::count(kWords, lower_case(last_word)) > 0;
}

/// A comment, or a line of totals. A note that says "total" beside a plot's name makes none.
bool is_remark(const Cells& cells, const std::vector<std::size_t>& required) {
  const auto cell = [&](std::size_t i) { return i < cells.size() ? cells[i] : std::string(); };
  if ((cells.size() == 1 && cells[0].starts_with('#')) || says_total(cells[0])) return true;
  if (std::ranges::any_of(required, says_total, cell)) return true;
  return !required.empty() && cell(required[0]).empty() && std::ranges::any_of(cells, says_total);
}

void drop_empty_end(Cells& cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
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

/// One way to read a file: a workbook's sheet, or its text with one of the separators.
struct Reading {
  std::string sheet;
  std::optional<char> separator;
  std::function<bool(SheetLine&)> next;
  /// Of the lines that were read, the one that has the most of the required columns.
  SheetLine header;
  std::vector<std::string_view> lacking;

  bool has_header() const { return !header.cells.empty() && lacking.empty(); }

  /// Stops after a line that has them all.
  void find_header(const Cells& required) {
    for (SheetLine line; !has_header() && line.number < kMaxTitleLines && next(line);) {
      std::vector<std::string_view> absent;
      for (const std::string& column : required) {
        if (places_of(column, line.cells).empty()) absent.push_back(first_name(column));
      }
      if (header.cells.empty() || absent.size() < lacking.size())
        std::tie(header, lacking) = std::tie(line, absent);
    }
  }
};

std::vector<Reading> readings_of(const fs::path& path) {
  std::vector<Reading> readings;
  const std::string extension = extension_of(path);
  if (extension.starts_with(".xls") || extension == ".ods") {
    for (Worksheet& sheet : read_workbook(path)) {
      auto next = [lines = std::move(sheet.lines), i = std::size_t{0}](SheetLine& line) mutable {
        if (i < lines.size()) line = std::move(lines[i]);
        return i++ < lines.size();
      };
      readings.push_back({sheet.name, std::nullopt, std::move(next)});
    }
    return readings;
  }
  const auto text = std::make_shared<const std::string>(read_text(path));
  if (!simdjson::validate_utf8(*text)) throw Error("is not UTF-8 text; save it as \"CSV UTF-8\"");
  for (const char separator : {',', ';', '\t'}) {
    auto next = [text, reader = CsvReader(*text, separator)](SheetLine& line) mutable {
      const bool read = reader.next(line.cells);
      line.number = reader.line();
      return read;
    };
    readings.push_back({"", separator, std::move(next)});
  }
  return readings;
}

void keep_one_sheet(std::vector<Reading>& sheets, std::string_view word) {
  std::erase_if(sheets, [](const Reading& sheet) { return !sheet.has_header(); });
  const auto lacks_word = [&](const Reading& sheet) {
    return lower_case(sheet.sheet).find(word) == std::string::npos;
  };
  if (!std::ranges::all_of(sheets, lacks_word)) std::erase_if(sheets, lacks_word);
  if (sheets.size() == 1) return;
  throw Error("its sheets {} all have the columns that are needed; hide all but one of them",
              fmt::join(sheets | std::views::transform(&Reading::sheet), ", "));
}

/// The reading that has just read a header with the `required` columns.
Reading open_table(const fs::path& path, const Cells& required, std::string_view sheet_word) {
  std::vector<Reading> readings = readings_of(path);
  for (Reading& reading : readings) reading.find_header(required);
  std::erase_if(readings, [](const Reading& one) { return one.header.cells.empty(); });
  if (readings.empty()) throw Error("is empty");
  std::ranges::stable_sort(readings, {}, [](const Reading& one) { return one.lacking.size(); });
  const Reading& best = readings.front();
  if (best.has_header()) {
    if (!best.separator) keep_one_sheet(readings, sheet_word);
    return std::move(readings.front());
  }
  if (best.lacking.size() == required.size()) {
    throw Error("has no header; its first line must name the columns {}",
                fmt::join(best.lacking, ", "));
  }
  throw Error("{}line {}: the header lacks {}; it has {}",
              best.separator ? "" : fmt::format("sheet {}: ", best.sheet), best.header.number,
              fmt::join(best.lacking, " and "), fmt::join(best.header.cells, ", "));
}

/// Unknown outside the years 2000 to 2099, where a number is more likely something else.
std::optional<Time> from_day_serial(std::string text) {
  std::ranges::replace(text, ',', '.');
  const double serial = parse_number(text).value_or(0);
  if (serial < 36'526 || serial >= 73'051) return std::nullopt;
  const Time time = Time::at(std::round((serial - kSerialOf1970) * kSecondsPerDay));
  return Time{time.date, time.day_s > 0.0 ? time.day_s : std::nullopt};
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
  std::vector<std::optional<decltype(read(0))>> values(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    try {
      if (!cells[i].empty()) values[i] = read(i);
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

Sheet::Sheet(const fs::path& path, const std::vector<std::string>& required,
             std::string_view sheet_word)
    : file_(path.string()) {
  Reading reading = within(file_, [&] { return open_table(path, required, sheet_word); });
  if (!reading.separator) file_ += ": sheet " + reading.sheet;
  separator_ = reading.separator;
  header_ = reading.header.cells;
  drop_empty_end(header_);
  if (header_.size() > kMaxColumns) throw Error("{}: has more than {} columns", file_, kMaxColumns);
  std::vector<std::size_t> places;
  places.reserve(required.size());
  for (const std::string& column : required) places.push_back(places_of(column, header_).front());
  for (SheetLine line; reading.next(line);) add_line(std::exchange(line, {}), places);
  starts_.push_back(cells_.size());
  if (lines_.empty()) throw Error("{}: has no lines below its header", file_);
}

void Sheet::add_line(SheetLine line, const std::vector<std::size_t>& required) {
  Cells& cells = line.cells;
  // In a workbook no cell can have slipped, so what stands beside the table is a note.
  if (!separator_) cells.resize(std::min(cells.size(), header_.size()));
  drop_empty_end(cells);
  if (cells.empty() || is_remark(cells, required) || cells == header_) return;
  if (cells.size() > header_.size()) {
    throw Error(
        "{}: line {}: has {} cells, but the header names {}; name every column, and put quotes "
        "around a cell that holds \"{}\"",
        file_, line.number, cells.size(), header_.size(), separator_.value_or(','));
  }
  starts_.push_back(cells_.size());
  std::ranges::copy(line.kinds | std::views::take(cells.size()), std::back_inserter(kinds_));
  std::ranges::move(cells, std::back_inserter(cells_));
  lines_.push_back(line.number);
}

CellKind Sheet::kind(std::size_t entry, std::size_t column) const {
  return separator_ ? CellKind::kText : kinds_[starts_[entry] + column];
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
  if (kind(entry, column) == CellKind::kUncalculated) {
    throw Error("{}: is a formula without its value; open the workbook in Excel, and save it",
                place(entry, header_[column]));
  }
  const std::string_view text = cells_[index];
  return text.starts_with('\'') && text.find_first_of("=+-@") == 1 ? text.substr(1) : text;
}

std::vector<std::string_view> Sheet::cells(std::size_t entry) const {
  return {cells_.data() + starts_[entry], cells_.data() + starts_[entry + 1]};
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
  const std::size_t index = find(column).value_or(0);
  // Only numbers that were typed in as text have marks to interpret.
  const auto is_text = [&](std::size_t i) { return kind(i, index) == CellKind::kText; };
  NumberStyle style(/*expect_decimal_point=*/separator_.value_or(',') == ',');
  for (std::size_t i = 0; i < size(); ++i) {
    if (!cells[i].empty() && is_text(i)) style.learn_from(cells[i]);
  }
  const NumberStyle stored(/*expect_decimal_point=*/true);
  return read_known(*this, column, cells,
                    [&](std::size_t i) { return (is_text(i) ? style : stored).read(cells[i]); });
}

std::vector<std::optional<Time>> Sheet::optional_times(std::string_view column,
                                                       DateOrder order) const {
  const Cells cells = texts(column);
  std::set<DateOrder> proven;
  for (const std::string& text : cells) proven.insert(date_order_of(text));
  proven.erase(DateOrder::kUnknown);
  if (!proven.empty()) order = proven.size() == 1 ? *proven.begin() : DateOrder::kUnknown;
  const bool of_dates = column.find("date") != std::string_view::npos;
  return read_known(*this, column, cells, [&](std::size_t i) {
    const std::optional<Time> serial = of_dates ? from_day_serial(cells[i]) : std::nullopt;
    return serial ? *serial : parse_time(cells[i], order);
  });
}

}  // namespace lyco
