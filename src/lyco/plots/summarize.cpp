#include "lyco/plots/summarize.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/formats/output_folder.h"
#include "lyco/formats/workbook.h"
#include "lyco/plots/curves.h"
#include "lyco/plots/statistics.h"
#include "lyco/plots/tables.h"
#include "lyco/report/page.h"

namespace lyco {
namespace {

constexpr const char* kSeasonName = "season.csv";
constexpr const char* kCurvesName = "curves.csv";
constexpr const char* kWorkbookName = "season.xlsx";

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

DataTable long_table(const Season& season) {
  std::map<std::size_t, std::vector<Value>> carried;
  for (std::size_t column = 0; column < season.header.size(); ++column) {
    if (is_own_column(season.header[column])) continue;
    std::vector<std::string> cells;
    cells.reserve(season.lines.size());
    for (const Season::Line& line : season.lines) cells.push_back(line.text(column));
    carried[column] = typed_column(cells);
  }
  return {"season", season.header, season.lines.size(), [&season, carried](std::size_t i) {
            std::vector<Value> line = season.lines[i].values;
            for (const auto& [column, values] : carried) line[column] = values[i];
            return line;
          }};
}

SeasonSummary summary_of(const Season& season, const SeasonDays& days) {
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
  const SeasonDays days = best_lines(season);
  const PlotGroups groups = group_plots(season, days, column);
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
