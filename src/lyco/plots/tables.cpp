#include "lyco/plots/tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "lyco/core/text.h"
#include "lyco/formats/sheet.h"
#include "lyco/measure/ripeness.h"

namespace lyco {
namespace {

using Names = std::vector<std::string>;
using Line = std::vector<Value>;

const Names kMainColumns{"plot", "row",    "date",      "coverage",      "count",
                         "ripe", "unripe", "weight_kg", "ripe_weight_kg"};
const Names kSizeColumns{"median_diameter_mm", "mean_weight_g", "sized"};
const Names kRunColumns{"length_mm", "faces", "weight_factor", "time"};
/// Of faces.csv, and of the tables of a season.
const Names kOtherColumns{"side", "survey", "plots"};
constexpr std::string_view kClassPrefix = "count_";

template <typename T>
void append(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

Value text_or_unknown(const std::string& text) { return text.empty() ? Value() : text; }

/// The columns that a plot and its faces share.
class FigureColumns {
 public:
  FigureColumns(const CountedRows& counted, const PlotSums& sums)
      : sums_(&sums), header_(kMainColumns) {
    std::set<std::string> taken;
    for (std::size_t i = 0; i < sums.carried_columns.size(); ++i) {
      std::string name = sums.carried_columns[i];
      while (is_own_column(name) || !taken.insert(column_key(name)).second)
        name.insert(0, "layout_");
      header_.push_back(name);
      Names cells;
      for (const PlotSum& sum : sums.plots) cells.push_back(sum.plot.carried[i]);
      carried_.push_back(typed_column(cells));
    }
    append(header_, kSizeColumns);
    for (const FruitClass& one : counted.classes) {
      header_.push_back(std::string(kClassPrefix) + one.name);
    }
  }

  const Names& header() const { return header_; }

  Line line(std::size_t plot, double coverage, const PlotFigures& figures) const {
    const PlotSum& sum = sums_->plots[plot];
    Line line{sum.plot.name,
              rows_of(sum.plot),
              sum.date ? Value(*sum.date) : Value(),
              coverage,
              rounded(figures.count),
              rounded(figures.ripe),
              rounded(figures.unripe),
              rounded(figures.weight_kg, 4),
              rounded(figures.ripe_weight_kg, 4)};
    for (const Line& column : carried_) line.push_back(column[plot]);
    append(line, {rounded(figures.median_diameter_mm, kMillimetreDecimals),
                  rounded(figures.mean_weight_g, 1), rounded(figures.sized)});
    for (const auto& count : figures.by_class) line.push_back(rounded(count));
    return line;
  }

 private:
  const PlotSums* sums_;
  Names header_;
  std::vector<Line> carried_;  ///< By column, then plot.
};

}  // namespace

bool is_own_column(std::string_view name) {
  const auto holds = [key = column_key(name)](const Names& columns) {
    return std::ranges::count(columns, key, column_key) > 0;
  };
  return name.starts_with(kClassPrefix) || holds(kMainColumns) || holds(kSizeColumns) ||
         holds(kRunColumns) || holds(kOtherColumns);
}

std::vector<Value> typed_column(const std::vector<std::string>& cells) {
  Line numbers;
  for (const std::string& cell : cells) {
    const std::optional<double> number = parse_number(cell);
    // A spreadsheet shows a longer number, such as a bar code, as 1.2E+11.
    const bool survives = number && fmt::to_string(*number) == cell && cell.size() < 12;
    if (!survives && !cell.empty()) return {cells.begin(), cells.end()};
    numbers.push_back(survives ? Value(*number) : cell);
  }
  return numbers;
}

std::string rows_of(const Plot& plot) {
  Names rows;
  for (const PlotPart& part : plot.parts) rows.push_back(part.row);
  std::ranges::sort(rows, natural_less);
  return fmt::to_string(fmt::join(rows.begin(), std::ranges::unique(rows).begin(), "+"));
}

DataTable fruit_table(const CountedRows& counted, const PlotSums& sums) {
  const auto line = [&](std::size_t i) -> Line {
    const CountedFruit& fruit = counted.fruit[i];
    const std::optional<int> plot = sums.plot_of[i];
    const auto length = [&](std::optional<double> mm) {
      return counted.to_scale ? rounded(mm, kMillimetreDecimals) : Value();
    };
    return {rounded(i + 1),
            fruit.row,
            plot ? sums.plots[*plot].plot.name : Value(),
            length(fruit.x_mm),
            length(fruit.y_mm),
            length(fruit.z_mm),
            length(fruit.diameter_mm),
            rounded(sums.weight_g[i], 2),
            counted.classes.at(fruit.class_index).name,
            rounded(fruit.ripe),
            rounded(fruit.views.size()),
            text_or_unknown(fruit.side),
            rounded(fruit.red_fraction, 3),
            fruit.red_fraction ? rounded(ripe_by_colour(*fruit.red_fraction)) : Value(),
            text_or_unknown(fruit.stage),
            text_or_unknown(fruit.quality),
            fruit.views.empty() ? Value() : counted.frames.at(fruit.views.front().frame).name};
  };
  return {"fruit",
          {"fruit", "row", "plot", "x_mm", "y_mm", "z_mm", "diameter_mm", "weight_g", "class",
           "ripe", "views", "side", "red_fraction", "ripe_by_colour", "stage", "quality", "image"},
          counted.fruit.size(),
          line};
}

DataTable plot_table(const CountedRows& counted, const PlotSums& sums, const PlotOptions& options) {
  const FigureColumns columns(counted, sums);
  DataTable table{"plots", columns.header(), sums.plots.size()};
  append(table.header, kRunColumns);
  table.line = [&, columns](std::size_t i) {
    const PlotSum& sum = sums.plots[i];
    double length_mm = 0;
    for (const PlotPart& part : sum.plot.parts) length_mm += part.end_mm - part.start_mm;
    Line line = columns.line(i, sum.coverage.whole, sum.whole);
    append(line, {counted.to_scale ? rounded(length_mm) : Value(), rounded(sum.by_side.size()),
                  options.weight_factor, sum.time ? format_time(*sum.time) : Value()});
    return line;
  };
  return table;
}

DataTable face_table(const CountedRows& counted, const PlotSums& sums) {
  constexpr int kSidePlace = 2;
  std::vector<std::pair<std::size_t, std::string>> faces;
  for (std::size_t i = 0; i < sums.plots.size(); ++i) {
    for (const auto& [side, figures] : sums.plots[i].by_side) faces.emplace_back(i, side);
  }
  const FigureColumns columns(counted, sums);
  DataTable table{"faces", columns.header(), faces.size()};
  table.header.emplace(table.header.begin() + kSidePlace, "side");
  table.line = [&sums, columns, faces](std::size_t i) {
    const auto& [plot, side] = faces[i];
    const PlotSum& sum = sums.plots[plot];
    Line line = columns.line(plot, sum.coverage.by_side.at(side), sum.by_side.at(side));
    line.insert(line.begin() + kSidePlace, text_or_unknown(side));
    return line;
  };
  return table;
}

}  // namespace lyco
