#include "lyco/run/summarize.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/csv.h"
#include "lyco/io/table/workbook.h"
#include "lyco/report/season_output.h"
#include "lyco/report/survey_tables.h"
#include "lyco/run/read_season.h"
#include "lyco/trial/season/curves.h"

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

int count_missing(const Season& season, const SeasonDays& days) {
  const SeasonColumn count(season, "count");
  int missing = 0;
  for (const auto& [date, plots] : days) {
    for (const auto& [plot, line] : plots) missing += count(*line) ? 0 : 1;
  }
  return missing;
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
  SeasonSummary summary{season_summary(season, days), count_missing(season, days)};
  const std::vector<std::string> warnings = doubts_about(season, summary);
  const std::string page = render_season_page(season, days, groups, by, warnings);
  for (const std::string& warning : warnings) progress.warn(warning);

  OutputFolder folder(options.out, "summarize",
                      {kSeasonName, kCurvesName, kWorkbookName, kReportName});
  std::vector<Table> sheets{season_table(season), curve_table(groups, by)};
  write_csv(folder.staged(kSeasonName), sheets[0]);
  write_csv(folder.staged(kCurvesName), sheets[1]);
  if (std::erase_if(sheets, [](const Table& sheet) { return sheet.size > kMaxWorkbookLines; }) >
      0) {
    progress.warn(fmt::format("{} leaves out what is too long for a spreadsheet", kWorkbookName));
  }
  if (!sheets.empty()) write_workbook(folder.staged(kWorkbookName), sheets);
  write_file(folder.staged(kReportName), page);
  folder.publish({{"surveys", season.surveys}, {"settings", {{"by", by}}}});
  return summary;
}

}  // namespace lyco
