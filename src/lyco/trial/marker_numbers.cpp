#include "lyco/trial/marker_numbers.h"

#include <algorithm>
#include <map>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/table/sheet.h"
#include "lyco/measure/markers.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

/// Ends that lie nearer together are one edge.
constexpr double kSameEdgeMm = 150;

std::optional<std::size_t> carried_place(const Layout& layout,
                                         std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const auto found = std::ranges::find(layout.carried_columns, key, column_key);
    if (found != layout.carried_columns.end()) return found - layout.carried_columns.begin();
  }
  return std::nullopt;
}

/// Where nothing has a length, each plot is given a metre by its place in its row.
void lay_out_in_rows(Layout& layout) {
  const auto row_at = carried_place(layout, {"row"});
  const auto place_at = carried_place(layout, {"column", "col", "range"});
  const bool has_places = place_at && std::ranges::all_of(layout.plots, [&](const Plot& plot) {
                            return parse_number(plot.carried[*place_at]).has_value();
                          });
  std::map<std::string, int> filled;
  for (Plot& plot : layout.plots) {
    const std::string row = row_at ? name_key(plot.carried[*row_at]) : "";
    const double place =
        has_places ? parse_number(plot.carried[*place_at]).value_or(0) : filled[row]++;
    plot.parts = {{row, 1000 * place, 1000 * (place + 1)}};
  }
}

}  // namespace

Layout number_markers(Layout layout) {
  if (layout.extent == Extent::kMarkers) return layout;
  if (layout.extent == Extent::kNames) lay_out_in_rows(layout);
  std::vector<std::pair<Plot*, PlotPart>> parts;
  for (Plot& plot : layout.plots) {
    for (const PlotPart& part : std::exchange(plot.parts, {})) parts.emplace_back(&plot, part);
  }
  std::ranges::stable_sort(parts, [](const auto& a, const auto& b) {
    if (a.second.row != b.second.row) return natural_less(a.second.row, b.second.row);
    return a.second.start_mm < b.second.start_mm;
  });
  int last = 0;
  for (PlotPart before; const auto& [plot, part] : parts) {
    const bool follows = !part.row.empty() && part.row == before.row &&
                         std::abs(part.start_mm - before.end_mm) < kSameEdgeMm;
    const int start = follows ? last : last + 1;
    last = start + 1;
    plot->markers.push_back({start, last});
    before = part;
  }
  if (last >= kMarkerCount) {
    throw Error("the plots need {} markers, but the limit is {}; split the trial into two layouts",
                last, kMarkerCount - 1);
  }
  layout.extent = Extent::kMarkers;
  return layout;
}

Table marker_layout_table(const Layout& layout) {
  std::vector<Plot> lines;
  for (const Plot& plot : layout.plots) {
    for (const MarkerPair& pair : plot.markers) lines.emplace_back(plot).markers = {pair};
  }
  TableOf table("layout", std::move(lines));
  table.with("plot", &Plot::name)
      .with("start_marker", [](const Plot& line) { return line.markers.front().start; })
      .with("end_marker", [](const Plot& line) { return line.markers.front().end; });
  for (std::size_t i = 0; i < layout.carried_columns.size(); ++i) {
    const std::string& name = layout.carried_columns[i];
    table.with(column_key(name) == "plot" ? "layout_" + name : name,
               [i](const Plot& line) { return Cell(line.carried[i]); });
  }
  return table;
}

}  // namespace lyco
