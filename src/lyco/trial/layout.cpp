#include "lyco/trial/layout.h"

#include <algorithm>
#include <numeric>

#include "lyco/core/error.h"
#include "lyco/io/table/sheet.h"
#include "lyco/measure/markers.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

/// Field Book lets its users name the column that tells plots apart. These are its samples' names
/// for it, and BrAPI's.
constexpr const char* kIdColumn =
    "plot_id|unique_id|observationUnitDbId|observationUnitName|plot_name";
/// A stretch that is shorter than a large fruit or two is in another unit.
constexpr double kShortestMm = 100;

std::vector<std::string> columns_of(Extent extent) {
  if (extent == Extent::kStretches) return {"row", "start_mm", "end_mm"};
  if (extent == Extent::kMarkers) return {"start_marker", "end_marker"};
  return {};
}

Sheet open_sheet(const fs::path& path, Extent extent) {
  std::vector<std::string> columns = columns_of(extent);
  columns.insert(columns.begin(), fmt::format("plot|{}", kIdColumn));
  return {path, columns, "layout"};
}

/// A whole header is looked for first, since a title or a workbook's other sheets may say "plot"
/// too.
std::pair<Sheet, Extent> find_sheet(const fs::path& path) {
  for (const Extent extent : {Extent::kMarkers, Extent::kStretches}) {
    try {
      return {open_sheet(path, extent), extent};
    } catch (const Error&) {
      continue;  // What is wrong with the file shows again below.
    }
  }
  // With some of an extent's columns, the error names the rest.
  const Sheet sheet = open_sheet(path, Extent::kNames);
  Extent extent = sheet.has("start_marker|end_marker") ? Extent::kMarkers : Extent::kNames;
  if (sheet.has("start_mm|end_mm|start_cm|start_m")) extent = Extent::kStretches;
  return {open_sheet(path, extent), extent};
}

/// `plot`, unless that is a number within a row and it takes the id to tell plots apart.
std::string naming_column(const Sheet& sheet, Extent extent) {
  if (!sheet.has("plot")) return kIdColumn;
  if (extent == Extent::kStretches || !sheet.has(kIdColumn)) return "plot";
  const auto ids = sheet.texts(kIdColumn);
  std::map<std::string, std::string> id_of;
  for (std::size_t i = 0; const std::string& name : sheet.texts("plot")) {
    const std::string& id = ids[i++];
    if (!id.empty() && id_of.try_emplace(name, id).first->second != id) return kIdColumn;
  }
  return "plot";
}

std::vector<PlotPart> read_parts(const Sheet& sheet) {
  const auto rows = sheet.names("row");
  const auto starts = sheet.numbers("start_mm");
  const auto ends = sheet.numbers("end_mm");
  std::vector<PlotPart> parts;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (starts[i] == ends[i]) {
      throw Error("{}: starts and ends at {} mm; give the plot a length", sheet.place(i), ends[i]);
    }
    if (std::abs(ends[i] - starts[i]) < kShortestMm) {
      throw Error(
          "{}: runs from {} to {}, which is under {} mm; give whole millimetres, not metres",
          sheet.place(i), starts[i], ends[i], kShortestMm);
    }
    // A serpentine layout may give the ends in the order of walking.
    parts.push_back({rows[i], std::min(starts[i], ends[i]), std::max(starts[i], ends[i])});
  }
  return parts;
}

std::vector<int> read_marker_numbers(const Sheet& sheet, const char* column) {
  std::vector<int> markers;
  for (const double number : sheet.numbers(column)) {
    if (number < 0 || number >= kMarkerCount || number != std::floor(number)) {
      throw Error("{}: is {}, but markers have whole numbers from 0 to {}",
                  sheet.place(markers.size(), column), number, kMarkerCount - 1);
    }
    markers.push_back(static_cast<int>(number));
  }
  return markers;
}

/// A marker hangs at one place, so it is the edge of one plot, or of two neighbours in a row.
std::vector<MarkerPair> read_marker_pairs(const Sheet& sheet,
                                          const std::vector<std::string>& names) {
  const std::vector<int> starts = read_marker_numbers(sheet, "start_marker");
  const std::vector<int> ends = read_marker_numbers(sheet, "end_marker");
  // In a grid, the plants may just as well run along the columns.
  const auto rows =
      sheet.has("column|col|range") ? std::vector<std::string>(sheet.size()) : sheet.texts("row");
  std::map<int, std::vector<std::size_t>> users;
  std::map<int, int> far_end;  // Of the run of plots that ends at a marker.
  std::vector<MarkerPair> pairs;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const auto refuse = [&](int marker) {
      throw Error(
          "{}: plot {} uses marker {}, which line {} has at another place; use a number "
          "twice only for the edge between two neighbours",
          sheet.place(i), names[i], marker, sheet.line(users[marker].front()));
    };
    if (starts[i] == ends[i]) {
      throw Error("{}: plot {} starts and ends at marker {}; give it two", sheet.place(i), names[i],
                  ends[i]);
    }
    for (const int marker : {starts[i], ends[i]}) {
      std::vector<std::size_t>& used = users[marker];
      used.push_back(i);
      const std::string& other_row = rows[used.front()];
      if (used.size() > 2 ||
          (!rows[i].empty() && !other_row.empty() && !same_name(rows[i], other_row)))
        refuse(marker);
    }
    const int first = far_end.try_emplace(starts[i], starts[i]).first->second;
    const int last = far_end.try_emplace(ends[i], ends[i]).first->second;
    if (first == ends[i]) refuse(ends[i]);
    far_end[first] = last;
    far_end[last] = first;
    pairs.push_back({starts[i], ends[i]});
  }
  return pairs;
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
  const auto [sheet, extent] = find_sheet(path);
  Layout layout{.extent = extent};
  std::vector<std::string> columns = columns_of(extent);
  const auto names = sheet.names(columns.emplace_back(naming_column(sheet, extent)));
  const auto ids = sheet.texts(kIdColumn);

  std::vector<PlotPart> parts;
  std::vector<MarkerPair> pairs;
  if (layout.extent == Extent::kStretches) {
    parts = read_parts(sheet);
    if (!rows.empty()) take_on_row_names(path, {rows.begin(), rows.end()}, parts, progress);
    refuse_overlaps(sheet, parts, names);
  }
  if (layout.extent == Extent::kMarkers) pairs = read_marker_pairs(sheet, names);

  std::vector<std::size_t> further(sheet.header().size());
  std::iota(further.begin(), further.end(), 0);
  for (const std::string& column : columns) std::erase(further, sheet.find(column));
  std::erase_if(further, [&header = sheet.header()](std::size_t i) { return header[i].empty(); });
  for (const std::size_t i : further) layout.carried_columns.push_back(sheet.header()[i]);

  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const auto [place, is_new] = places.emplace(names[i], layout.plots.size());
    if (is_new) layout.plots.push_back({.name = names[i], .id = ids[i]});
    Plot& plot = layout.plots[place->second];
    if (!parts.empty()) plot.parts.push_back(parts[i]);
    if (!pairs.empty()) plot.markers.push_back(pairs[i]);
    carry_columns(sheet, i, further, plot);
  }
  return layout;
}

void require_stretches(const Layout& layout, const fs::path& path) {
  if (layout.extent == Extent::kStretches) return;
  throw Error(
      "{}: the header lacks start_mm and end_mm; a trolley's run needs the columns plot, row, "
      "start_mm and end_mm",
      path.string());
}

}  // namespace lyco
