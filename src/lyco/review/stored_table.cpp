#include "lyco/review/stored_table.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/files.h"
#include "lyco/io/table/csv_reader.h"

namespace lyco::review {
namespace {

constexpr const char* kChangedTable =
    "Another program has changed it; put lyco's own file back, or repeat the run";

/// A number only if it would be written back the same, so that 007 and a bar code stay text.
Cell typed_cell(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  const bool is_long_integer = text.size() >= 12 && text.find('.') == std::string_view::npos;
  if (number && !is_long_integer && fmt::to_string(*number) == text) return *number;
  return std::string(text);
}

}  // namespace

void Grid::set(std::string_view column, Cell cell) {
  const auto place = std::ranges::find(header, column);
  if (place != header.end()) lines.back()[place - header.begin()] = std::move(cell);
}

void Grid::set(const Table& table, std::size_t line) {
  for (const Column& column : table.columns) set(column.name, column.written(line));
}

Table Grid::table() const {
  Table table{name, lines.size()};
  for (std::size_t i = 0; i < header.size(); ++i)
    table.add(header[i], [this, i](std::size_t line) { return lines[line][i]; });
  return table;
}

void Grid::drain_into(CsvWriter& file) {
  constexpr std::size_t kLinesAtOnce = 1000;
  if (lines.size() < kLinesAtOnce) return;
  file.add(table());
  lines.clear();
}

std::string_view StoredTable::Line::text(Place column) const {
  if (!column) return {};
  const std::string_view text = cells_[*column];
  return text.starts_with('\'') && text.find_first_of("=+-@") == 1 ? text.substr(1) : text;
}

std::optional<double> StoredTable::Line::number(Place column) const {
  return parse_number(text(column));
}

std::optional<bool> StoredTable::Line::flag(Place column) const {
  const std::string_view cell = text(column);
  return cell == "1" || cell == "0" ? std::optional(cell == "1") : std::nullopt;
}

int StoredTable::Line::integer(Place column) const {
  constexpr int kLargest = 1'000'000'000;
  const std::string_view cell = text(column);
  int value = -1;
  if (std::from_chars(cell.begin(), cell.end(), value).ptr != cell.end() || value < 0 ||
      value > kLargest)
    throw Error("\"{:.40}\" is no whole number", cell);
  return value;
}

StoredTable::StoredTable(const fs::path& path)
    : path_(path), text_(within(path.string(), [&] { return read_text(path); })) {
  constexpr std::array kNames{"image", "plot", "row", "side", "class"};
  CsvReader(text_, ',').next(header_);
  for (const std::string& column : header_)
    holds_names_.push_back(std::ranges::count(kNames, column) > 0);
}

StoredTable::Place StoredTable::find(std::string_view column) const {
  const auto place = std::ranges::find(header_, column);
  return place == header_.end() ? Place() : place - header_.begin();
}

StoredTable::Place StoredTable::require(std::string_view column) const {
  const Place place = find(column);
  if (!place) throw Error("{}: has no column {}. {}", path_.string(), column, kChangedTable);
  return place;
}

void StoredTable::for_each(const std::function<void(const Line&)>& visit) const {
  CsvReader reader(text_, ',');
  Line line;
  reader.next(line.cells_);
  try {
    while (reader.next(line.cells_)) {
      if (line.cells_.front().empty() && std::ranges::all_of(line.cells_, &std::string::empty))
        continue;
      if (line.cells_.size() != header_.size())
        throw Error("has {} cells for {} columns", line.cells_.size(), header_.size());
      visit(line);
    }
  } catch (const Error& error) {
    throw Error("{}: line {}: {}. {}", path_.string(), reader.line(), error.what(), kChangedTable);
  }
}

Grid StoredTable::grid(const std::vector<std::string>& more) const {
  Grid grid{path_.stem(), header_};
  grid.header.insert(grid.header.end(), more.begin(), more.end());
  return grid;
}

void StoredTable::append(const Line& line, Grid& grid) const {
  std::vector<Cell>& cells = grid.lines.emplace_back(grid.header.size());
  for (std::size_t i = 0; i < header_.size(); ++i) {
    const std::string_view text = line.text(i);
    if (text == "NA") continue;
    if (header_[i] == "date") {
      cells[i] = parse_time(text).date;
    } else {
      cells[i] = holds_names_[i] ? std::string(text) : typed_cell(text);
    }
  }
}

}  // namespace lyco::review
