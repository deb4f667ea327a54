#include "lyco/report/survey_tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "lyco/core/text.h"
#include "lyco/io/table/sheet.h"
#include "lyco/measure/ripeness.h"

namespace lyco {
namespace {

constexpr std::string_view kClassPrefix = "count_";
constexpr std::size_t kMostPlotsPrinted = 20;

/// A line of plots.csv or of faces.csv.
struct PlotLine {
  const PlotSum* sum;
  const PlotFigures* figures;
  double coverage;
  std::string side;
};

using PlotLines = TableOf<PlotLine>;

auto figure_of(auto figure) {
  return [figure = std::move(figure)](const PlotLine& line) { return line.figures->*figure; };
}

/// The plot's rows, as "3" or "3+4".
std::string rows_of(const Plot& plot) {
  std::vector<std::string> rows;
  rows.reserve(plot.parts.size());
  for (const PlotPart& part : plot.parts) rows.push_back(part.row);
  std::ranges::sort(rows, natural_less);
  return fmt::to_string(fmt::join(rows.begin(), std::ranges::unique(rows).begin(), "+"));
}

void add_carried_columns(const PlotSums& sums, PlotLines& table) {
  std::set<std::string> taken;
  for (std::size_t i = 0; i < sums.carried_columns.size(); ++i) {
    std::string name = sums.carried_columns[i];
    while (is_own_column(name) || !taken.insert(column_key(name)).second) name.insert(0, "layout_");
    std::vector<std::string> cells;
    cells.reserve(sums.plots.size());
    for (const PlotSum& sum : sums.plots) cells.push_back(sum.plot.carried[i]);
    table.with(name, [&sums, typed = typed_column(cells)](const PlotLine& line) {
      return typed[line.sum - sums.plots.data()];
    });
  }
}

/// The columns that a plot and its faces share.
PlotLines figure_table(std::string name, std::vector<PlotLine> lines, bool with_side,
                       const CountedRows& counted, const PlotSums& sums) {
  PlotLines table(std::move(name), std::move(lines));
  table.with("plot", [](const PlotLine& line) { return line.sum->plot.name; });
  table.with("row", [](const PlotLine& line) { return rows_of(line.sum->plot); });
  if (with_side) table.with("side", [](const PlotLine& line) { return line.side; });
  table.with("date", [](const PlotLine& line) { return line.sum->date; });
  table.with("coverage", [](const PlotLine& line) {
    return line.sum->coverage.has_extent ? std::optional(line.coverage) : std::nullopt;
  });
  table.with("count", figure_of(&PlotFigures::count));
  table.with("ripe", figure_of(&PlotFigures::ripe));
  table.with("unripe", figure_of(&PlotFigures::unripe));
  table.with("weight_kg", figure_of(&PlotFigures::weight_kg), 4);
  table.with("ripe_weight_kg", figure_of(&PlotFigures::ripe_weight_kg), 4);
  add_carried_columns(sums, table);
  table.with("median_diameter_mm", figure_of(&PlotFigures::median_diameter_mm),
             kMillimetreDecimals);
  table.with("mean_weight_g", figure_of(&PlotFigures::mean_weight_g), 1);
  table.with("sized", figure_of(&PlotFigures::sized));
  for (std::size_t i = 0; i < counted.classes.size(); ++i) {
    table.with(std::string(kClassPrefix) + counted.classes[i].name,
               [i](const PlotLine& line) { return line.figures->by_class[i]; });
  }
  return table;
}

}  // namespace

Table fruit_table(const CountedRows& counted, const PlotSums& sums) {
  const auto length = [&counted](auto member) {
    return [&counted, member](const CountedFruit& fruit) {
      return counted.to_scale ? std::optional<double>(fruit.*member) : std::nullopt;
    };
  };
  const auto size = [&](auto value) {
    return [&counted, &sums, value](std::size_t i) {
      return counted.to_scale && sums.diameter_mm[i] ? value(i) : std::nullopt;
    };
  };
  TableOf table("fruit", counted.fruit);
  table.add("fruit", [](std::size_t i) { return i + 1; });
  table.with("row", &CountedFruit::row).add("plot", [&](std::size_t i) {
    const std::optional<int> plot = sums.plot_of[i];
    return plot ? std::optional(sums.plots[*plot].plot.name) : std::nullopt;
  });
  table.with("x_mm", length(&CountedFruit::x_mm), kMillimetreDecimals)
      .with("y_mm", length(&CountedFruit::y_mm), kMillimetreDecimals)
      .with("z_mm", length(&CountedFruit::z_mm), kMillimetreDecimals)
      .add("diameter_mm", size([&](std::size_t i) { return sums.diameter_mm[i]; }),
           kMillimetreDecimals)
      .add("weight_g", [&](std::size_t i) { return sums.weight_g[i]; }, 2);
  return table
      .with("class",
            [&](const CountedFruit& fruit) { return counted.classes.at(fruit.class_index).name; })
      .with("ripe", &CountedFruit::ripe)
      .with("views", [](const CountedFruit& fruit) { return fruit.views.size(); })
      .with("side", &CountedFruit::side)
      .with("red_fraction", &CountedFruit::red_fraction, 3)
      .with("ripe_by_colour",
            [](const CountedFruit& fruit) {
              return fruit.red_fraction ? std::optional(ripe_by_colour(*fruit.red_fraction))
                                        : std::nullopt;
            })
      .with("stage", [](const CountedFruit& fruit) { return usda_stage(fruit.hue_deg); })
      .with("quality", &CountedFruit::quality)
      .with("image",
            [&](const CountedFruit& fruit) {
              return fruit.views.empty() ? "" : counted.frames.at(fruit.views.front().frame).name;
            })
      .with("hue_deg", &CountedFruit::hue_deg, 1)
      .with("confidence", &CountedFruit::confidence, 2)
      .add("diameter_error_mm",
           size([&](std::size_t i) { return counted.fruit[i].diameter_error_mm; }),
           kMillimetreDecimals);
}

Table plot_table(const CountedRows& counted, const PlotSums& sums, const SurveyOptions& options) {
  std::vector<PlotLine> lines;
  lines.reserve(sums.plots.size());
  for (const PlotSum& sum : sums.plots) lines.push_back({&sum, &sum.whole, sum.coverage.whole});
  PlotLines table = figure_table("plots", std::move(lines), /*with_side=*/false, counted, sums);
  table.with(
      "length_mm",
      [&](const PlotLine& line) {
        return counted.to_scale ? std::optional(line.sum->length_mm()) : std::nullopt;
      },
      0);
  table.with("faces", [](const PlotLine& line) { return line.sum->faces(); });
  table.with("weight_factor",
             [factor = options.weight_factor](const PlotLine& /*line*/) { return factor; });
  table.with("time", [](const PlotLine& line) {
    return line.sum->time ? format_time(*line.sum->time) : "";
  });
  table.with("height_coverage", [](const PlotLine& line) { return line.sum->coverage.height; });
  // As a Cell, an empty text is written as one, and not as NA.
  table.with("problem", [](const PlotLine& line) { return Cell(line.sum->problem); });
  return table;
}

Table face_table(const CountedRows& counted, const PlotSums& sums) {
  std::vector<PlotLine> lines;
  for (const PlotSum& sum : sums.plots) {
    for (const auto& [side, figures] : sum.by_side)
      lines.push_back({&sum, &figures, sum.coverage.by_side.at(side), side});
  }
  return figure_table("faces", std::move(lines), /*with_side=*/true, counted, sums);
}

Table sighting_table(const SurveyResult& result) {
  struct Line {
    const FruitView* view;
    std::optional<int> fruit;
    Verdict verdict;
  };
  std::vector<Line> lines;
  for (int number = 1; const CountedFruit& fruit : result.counted.fruit) {
    for (const FruitView& view : fruit.views) lines.push_back({&view, number, Verdict::kCounted});
    ++number;
  }
  for (const auto& [view, verdict] : result.left_out)
    lines.push_back({&view, std::nullopt, verdict});
  return TableOf("sightings", std::move(lines))
      .with("fruit", &Line::fruit)
      .with("status", [](const Line& line) { return verdict_name(line.verdict); })
      .with("image", [&](const Line& line) { return result.counted.frames[line.view->frame].name; })
      .with("x", [](const Line& line) { return line.view->box.x; })
      .with("y", [](const Line& line) { return line.view->box.y; })
      .with("width", [](const Line& line) { return line.view->box.width; })
      .with("height", [](const Line& line) { return line.view->box.height; });
}

TextTable plot_summary(const SurveyResult& result) {
  Table plots = plot_table(result.counted, result.sums, {});
  const std::size_t all = std::exchange(plots.size, std::min(plots.size, kMostPlotsPrinted));
  TextTable table = as_text("Plots", plots,
                            {{"plot"},
                             {"row"},
                             {"coverage", 2},
                             {"count"},
                             {"ripe"},
                             {"unripe"},
                             {"weight_kg", 2, "kg"},
                             {"ripe_weight_kg", 2, "ripe kg"}});
  if (all > plots.size) table.rows.push_back({fmt::format("({} more)", all - plots.size)});
  if (all <= 1) return table;
  const PlotFigures total = total_of(result.sums);
  table.rows.push_back({"total", "", "", format_figure(total.count, 0),
                        format_figure(total.ripe, 0), format_figure(total.unripe, 0),
                        format_figure(total.weight_kg, 2), format_figure(total.ripe_weight_kg, 2)});
  return table;
}

bool is_own_column(std::string_view name) {
  static const std::set<std::string> kKeys = [] {
    // Of faces.csv, of a season's tables, and from `lyco review`.
    std::set<std::string> keys{"side", "survey", "plots", "reviewed"};
    for (const Column& column : plot_table({}, {}, {}).columns)
      keys.insert(column_key(column.name));
    return keys;
  }();
  return name.starts_with(kClassPrefix) || kKeys.contains(column_key(name));
}

std::vector<Cell> typed_column(const std::vector<std::string>& cells) {
  std::vector<Cell> numbers;
  for (const std::string& cell : cells) {
    const std::optional<double> number = parse_number(cell);
    // A spreadsheet shows a longer number, such as a bar code, as 1.2E+11.
    const bool survives = number && fmt::to_string(*number) == cell && cell.size() < 12;
    if (!survives && !cell.empty()) return {cells.begin(), cells.end()};
    numbers.push_back(survives ? Cell(*number) : cell);
  }
  return numbers;
}

}  // namespace lyco
