#include "lyco/plots/summarize.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/formats/output_folder.h"
#include "lyco/formats/workbook.h"
#include "lyco/plots/season.h"
#include "lyco/plots/statistics.h"
#include "lyco/plots/tables.h"
#include "lyco/report/page.h"

namespace lyco {
namespace {

constexpr const char* kSeasonName = "season.csv";
constexpr const char* kCurvesName = "curves.csv";
constexpr const char* kWorkbookName = "season.xlsx";

struct Measure {
  const char* column;
  const char* label;
  int decimals;  ///< On the page.
};
constexpr std::array kMeasures{
    Measure{"count", "Fruit", 1}, Measure{"ripe", "Ripe fruit", 1}, Measure{"weight_kg", "kg", 2},
    Measure{"ripe_weight_kg", "Ripe kg", 2}, Measure{"median_diameter_mm", "Diameter, mm", 1}};

/// For each date and plot, the line that speaks for it.
using Days = std::map<Date, std::map<std::string, const Season::Line*>>;

struct Group {
  std::set<std::string> plots;
  /// For each measure, the values of the plots that have one.
  std::map<Date, std::array<std::vector<double>, kMeasures.size()>> days;
};
using Groups = std::map<std::string, Group, decltype(&natural_less)>;

/// Of a plot that was repeated on one date, the count with the best coverage stands.
Days best_lines(const Season& season) {
  const SeasonColumn count(season, "count");
  const SeasonColumn coverage(season, "coverage");
  const auto merit = [&](const Season::Line& line) {
    return std::pair(count(line).has_value(), coverage(line));
  };
  Days days;
  for (const Season::Line& line : season.lines) {
    const Season::Line*& best = days[line.date][line.plot];
    if (best == nullptr || merit(line) >= merit(*best)) best = &line;
  }
  return days;
}

std::size_t grouping_column(const Season& season, const std::string& by) {
  std::vector<std::string> choices = season.header;
  std::erase_if(choices, is_own_column);
  choices.insert(choices.end(), {"plot", "row"});
  const auto column = season.find(by.empty() ? "genotype" : by);
  for (const std::string& choice : choices) {
    const auto place = season.find(choice);
    if (place && (place == column || (by.empty() && !column))) return *place;
  }
  throw UsageError("--by {}: the plots can be grouped by {}", by, fmt::join(choices, ", "));
}

std::string text_of(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

Groups group_plots(const Season& season, const Days& days, std::size_t by) {
  std::vector<SeasonColumn> measures;
  measures.reserve(kMeasures.size());
  for (const Measure& measure : kMeasures) measures.emplace_back(season, measure.column);
  Groups groups(natural_less);
  for (const auto& [date, plots] : days) {
    for (const auto& [plot, line] : plots) {
      const std::string name = text_of(line->values[by]);
      Group& group = groups[name.empty() ? "NA" : name];
      group.plots.insert(plot);
      for (std::size_t i = 0; i < measures.size(); ++i) {
        std::vector<double>& values = group.days[date].at(i);
        if (const auto value = measures[i](*line)) values.push_back(*value);
      }
    }
  }
  return groups;
}

DataTable long_table(const Season& season) {
  std::map<std::size_t, std::vector<Value>> carried;
  for (std::size_t column = 0; column < season.header.size(); ++column) {
    if (is_own_column(season.header[column])) continue;
    std::vector<std::string> cells;
    cells.reserve(season.lines.size());
    for (const Season::Line& line : season.lines) cells.push_back(text_of(line.values[column]));
    carried[column] = typed_column(cells);
  }
  return {"season", season.header, season.lines.size(), [&season, carried](std::size_t i) {
            std::vector<Value> line = season.lines[i].values;
            for (const auto& [column, values] : carried) line[column] = values[i];
            return line;
          }};
}

DataTable curve_table(const Groups& groups, const std::string& by) {
  std::vector<std::vector<Value>> lines;
  for (const auto& [name, group] : groups) {
    for (const auto& [date, measures] : group.days) {
      lines.push_back({name, date, rounded(measures.front().size())});
      for (const auto& values : measures) lines.back().push_back(rounded(mean_of(values), 4));
    }
  }
  DataTable table{
      "curves", {by, "date", "plots"}, lines.size(), [lines](std::size_t i) { return lines[i]; }};
  for (const Measure& measure : kMeasures) table.header.emplace_back(measure.column);
  return table;
}

/// What pages/season.js draws.
Json curve_data(const Groups& groups, const std::string& by) {
  Json data{{"by", by}, {"measures", Json::array()}};
  std::set<std::size_t> measured;
  for (const auto& [name, group] : groups) {
    Json points(kMeasures.size(), Json::array());
    for (const auto& [date, measures] : group.days) {
      for (std::size_t i = 0; i < measures.size(); ++i) {
        const std::optional<double> mean = mean_of(measures.at(i));
        if (!mean) continue;
        points[i].push_back({date.days, round_to(*mean, 4), measures.at(i).size()});
        measured.insert(i);
      }
    }
    data["groups"].push_back({{"name", name}, {"plots", group.plots.size()}, {"points", points}});
  }
  if (measured.empty()) throw Error("no plot has a count in any of the surveys; see their reports");
  for (const std::size_t i : measured) {
    data["measures"].push_back(
        {{"index", i}, {"label", kMeasures.at(i).label}, {"decimals", kMeasures.at(i).decimals}});
  }
  return data;
}

SeasonSummary summary_of(const Season& season, const Days& days) {
  const SeasonColumn count(season, "count");
  const SeasonColumn weight(season, "weight_kg");
  SeasonSummary summary{{"Mean per plot", {"date", "plots", "counted", "fruit", "kg"}}};
  for (const auto& [date, plots] : days) {
    std::vector<double> counts;
    std::vector<double> weights;
    for (const Season::Line* line : std::views::values(plots)) {
      if (const auto value = count(*line)) counts.push_back(*value);
      if (const auto value = weight(*line)) weights.push_back(*value);
    }
    summary.without_count += static_cast<int>(plots.size() - counts.size());
    summary.table.rows.push_back({format_date(date), std::to_string(plots.size()),
                                  std::to_string(counts.size()), format_figure(mean_of(counts), 1),
                                  format_figure(mean_of(weights), 2)});
  }
  return summary;
}

std::vector<std::string> doubts_about(const Season& season, const SeasonSummary& summary) {
  const SeasonColumn factor(season, "weight_factor");
  std::set<double> factors;
  for (const Season::Line& line : season.lines) factors.insert(factor(line).value_or(1));
  std::vector<std::string> doubts;
  if (factors.size() > 1) {
    doubts.push_back(
        fmt::format("The surveys have different weight factors ({}), so the curves of weight jump "
                    "between them.",
                    fmt::join(factors, ", ")));
  }
  if (summary.without_count > 0) {
    doubts.push_back(fmt::format("The means leave out {} that the surveys give as NA.",
                                 counted(summary.without_count, "count")));
  }
  return doubts;
}

}  // namespace

SeasonSummary summarize(const SummarizeOptions& options, Progress& progress) {
  const Season season = read_season(options.surveys, progress);
  const std::size_t column = grouping_column(season, options.by);
  const std::string& by = season.header[column];
  const Days days = best_lines(season);
  const Groups groups = group_plots(season, days, column);
  SeasonSummary summary = summary_of(season, days);

  const Page page{
      .title = "Season",
      .subtitle = fmt::format("From {} to {}. Counts and weights are of fruit seen on the plants.",
                              format_date(days.begin()->first), format_date(days.rbegin()->first)),
      .headlines = {{std::to_string(season.surveys.size()), "surveys"},
                    {std::to_string(days.size()), "dates"},
                    {std::to_string(groups.size()), "curves, by " + by}},
      .warnings = doubts_about(season, summary)};
  const Json curves = curve_data(groups, by);
  for (const std::string& warning : page.warnings) progress.warn(warning);

  OutputFolder folder(options.out, "summarize",
                      {kSeasonName, kCurvesName, kWorkbookName, kReportName});
  std::vector<DataTable> sheets{long_table(season), curve_table(groups, by)};
  write_csv(folder.staged(kSeasonName), sheets[0]);
  write_csv(folder.staged(kCurvesName), sheets[1]);
  if (std::erase_if(sheets, [](const DataTable& sheet) { return sheet.size > kMaxWorkbookLines; }) >
      0) {
    progress.warn(fmt::format("{} leaves out what is too long for a spreadsheet", kWorkbookName));
  }
  if (!sheets.empty()) write_workbook(folder.staged(kWorkbookName), sheets);
  write_file(folder.staged(kReportName),
             render_page("season.html", page, {{"by", by}, {"data", to_text(curves)}}));
  folder.publish({{"surveys", season.surveys}, {"settings", {{"by", by}}}});
  return summary;
}

}  // namespace lyco
