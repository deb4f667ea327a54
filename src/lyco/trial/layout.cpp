#include "lyco/trial/layout.h"

#include <algorithm>
#include <numeric>

#include "lyco/core/error.h"
#include "lyco/io/table/sheet.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

const std::vector<std::string> kColumns{"plot", "row", "start_mm", "end_mm"};
/// A layout whose stretches are all shorter than a large fruit or two is in another unit.
constexpr double kShortestMm = 100;

std::vector<PlotPart> read_parts(const Sheet& sheet) {
  const auto rows = sheet.names("row");
  const auto starts = sheet.numbers("start_mm");
  const auto ends = sheet.numbers("end_mm");
  std::vector<PlotPart> parts;
  double longest = 0;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (starts[i] == ends[i]) {
      throw Error("{}: starts and ends at {} mm; give the plot a length", sheet.place(i), ends[i]);
    }
    // A serpentine layout may give the ends in the order of walking.
    parts.push_back({rows[i], std::min(starts[i], ends[i]), std::max(starts[i], ends[i])});
    longest = std::max(longest, std::abs(ends[i] - starts[i]));
  }
  if (longest < kShortestMm) {
    throw Error("{}: runs from {} to {}, and no plot is {} mm long; give whole millimetres",
                sheet.place(0), starts[0], ends[0], kShortestMm);
  }
  return parts;
}

void refuse_overlaps(const Sheet& sheet, const std::vector<PlotPart>& parts,
                     const std::vector<std::string>& names) {
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](auto i) { return std::tie(parts[i].row, parts[i].start_mm); });
  for (std::size_t i = 1; i < order.size(); ++i) {
    const PlotPart& first = parts[order[i - 1]];
    const PlotPart& second = parts[order[i]];
    if (first.row != second.row || second.start_mm >= first.end_mm) continue;
    throw Error("{}: plot {} overlaps plot {} of line {}, in row {} from {} to {} mm; move one",
                sheet.place(order[i]), names[order[i]], names[order[i - 1]],
                sheet.line(order[i - 1]), first.row, second.start_mm,
                std::min(first.end_mm, second.end_mm));
  }
}

void take_on_row_names(const fs::path& path, const std::set<std::string>& surveyed,
                       std::vector<PlotPart>& parts, Progress& progress) {
  const NameMatcher matcher(surveyed, "row");
  std::set<std::string> without_plots = surveyed;
  std::set<std::string> without_frames;
  std::set<std::string> respelt;
  for (PlotPart& part : parts) {
    const std::string row = matcher.match(part.row).value_or(part.row);
    if (row != part.row) respelt.insert(fmt::format("{} as {}", part.row, row));
    if (!surveyed.contains(row)) without_frames.insert(row);
    without_plots.erase(row);
    part.row = row;
  }
  if (without_plots == surveyed) {
    throw Error("{}: has the rows {}, but the run has {}; name them alike in both", path.string(),
                list_some(without_frames), list_some(surveyed));
  }
  const auto warn = [&](const char* what, const std::set<std::string>& rows) {
    if (!rows.empty())
      progress.warn(fmt::format("{}: {} {}", path.string(), what, list_some(rows)));
  };
  warn("taking row", respelt);
  warn("has no plots in the run's row", without_plots);
  warn("the run has no frames of row", without_frames);
}

/// A further column need be filled in on only one of a plot's lines.
void carry_columns(const Sheet& sheet, std::size_t entry, const std::vector<std::size_t>& columns,
                   Plot& plot) {
  plot.carried.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string_view cell = sheet.cell(entry, columns[i]);
    if (plot.carried[i].empty()) plot.carried[i] = cell;
    if (cell.empty() || cell == plot.carried[i]) continue;
    throw Error(
        "{}: plot {} has {} \"{}\" here, but \"{}\" on an earlier line; give a plot one value, and "
        "different plots different names",
        sheet.place(entry), plot.name, sheet.header()[columns[i]], cell, plot.carried[i]);
  }
}

}  // namespace

Layout read_layout(const fs::path& path, const std::vector<std::string>& rows, Progress& progress) {
  const Sheet sheet(path, kColumns);
  const auto names = sheet.names("plot");
  std::vector<PlotPart> parts = read_parts(sheet);
  if (!rows.empty()) take_on_row_names(path, {rows.begin(), rows.end()}, parts, progress);
  refuse_overlaps(sheet, parts, names);

  Layout layout;
  std::vector<std::size_t> further(sheet.header().size());
  std::iota(further.begin(), further.end(), 0);
  for (const std::string& column : kColumns) std::erase(further, sheet.find(column));
  std::erase_if(further, [&](std::size_t i) { return sheet.header()[i].empty(); });
  for (const std::size_t i : further) layout.carried_columns.push_back(sheet.header()[i]);

  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const auto [place, is_new] = places.emplace(names[i], layout.plots.size());
    if (is_new) layout.plots.push_back({.name = names[i]});
    Plot& plot = layout.plots[place->second];
    plot.parts.push_back(parts[i]);
    carry_columns(sheet, i, further, plot);
  }
  return layout;
}

}  // namespace lyco
