#include "lyco/run/summarize.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/csv.h"
#include "lyco/io/table/sheet.h"
#include "lyco/io/table/workbook.h"
#include "lyco/report/season_page.h"
#include "lyco/report/season_tables.h"
#include "lyco/run/read_season.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

constexpr const char* kWorkbookName = "season.xlsx";

std::size_t grouping_column(const Season& season, const std::string& by) {
  std::vector<std::string> choices;
  choices.reserve(season.layout_columns.size() + 2);
  for (const std::size_t column : season.layout_columns) choices.push_back(season.header[column]);
  choices.insert(choices.end(), {"plot", "row"});
  const auto is_filled = [&](std::optional<std::size_t> column) {
    return std::ranges::any_of(
        season.plots, [&](const Season::Plot& plot) { return !plot.layout.text(column).empty(); });
  };
  std::optional<std::size_t> named = season.find(by.empty() ? kGenotypeColumn : by);
  if (!is_filled(named)) named.reset();
  std::erase_if(choices,
                [&](const std::string& choice) { return !is_filled(season.find(choice)); });
  const std::set<std::string> of_design{"block",  "rep",         "replicate",
                                        "plants", "startmarker", "endmarker"};
  for (const std::string& choice : choices) {
    const auto place = season.find(choice);
    const bool will_do = by.empty() && !named && !of_design.contains(column_key(choice));
    if (place && (place == named || will_do)) return *place;
  }
  throw UsageError("--by {}: the plots can be grouped by {}", by, fmt::join(choices, ", "));
}

/// Names the lines that have a count, but lost to another of the same plot and date.
void name_repeats(const Season& season, const Visits& visits, std::vector<std::string>& warnings) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> plots;
  for (const Visit& visit : visits.all) {
    if (visit.stands || !visit.count) continue;
    for (const Season::Line* line : visit.lines) {
      plots[{season.surveys[line->survey].name, visits.left_out[line - season.lines.data()]}]
          .insert(line->plot);
    }
  }
  for (const auto& [loser, names] : plots) {
    warnings.push_back(fmt::format(
        "{}: left out, as {} on the same date: plot {}. If that is another house, give the layouts "
        "a column house; if another face, name the sides.",
        loser.first, loser.second, list_some(names)));
  }
}

}  // namespace

SeasonSummary summarize(const SummarizeOptions& options, Progress& progress) {
  const Season season = read_season(options.surveys, progress, /*sizes=*/true);
  const Visits visits = find_visits(season);
  const TrialMeans means = analyze_trial(season, visits, grouping_column(season, options.by));
  const SeasonResult result{&season, &visits, &means};

  std::vector<std::string> warnings = surveys_left_out(season, visits);
  const auto missing = std::ranges::count_if(
      visits.all, [](const Visit& visit) { return visit.stands && !visit.count; });
  const SeasonSummary summary{season_text(result), missing > 0 || !warnings.empty()};
  name_repeats(season, visits, warnings);
  warnings.insert(warnings.end(), means.warnings.begin(), means.warnings.end());
  if (missing > 0) {
    warnings.push_back(
        fmt::format("The means leave out {} that the surveys lack.", counted(missing, "count")));
  }
  for (const std::string& warning : warnings) progress.warn(warning);

  std::vector<Table> sheets = season_tables(result);
  std::vector<std::string> names{kWorkbookName, kReportName};
  for (const Table& sheet : sheets) names.push_back(sheet.name + ".csv");
  OutputFolder folder(options.out, "summarize", names);
  for (const Table& sheet : sheets) write_csv(folder.staged(sheet.name + ".csv"), sheet);
  if (std::erase_if(sheets, [](const Table& sheet) { return sheet.size > kMaxWorkbookLines; }) > 0)
    progress.warn(fmt::format("{} leaves out what is too long for a spreadsheet", kWorkbookName));
  write_workbook(folder.staged(kWorkbookName), sheets);
  write_file(folder.staged(kReportName), render_season_page(result, warnings));
  folder.publish({{"surveys", season.survey_names()},
                  {"settings", {{"by", means.by}}},
                  {"weight_factor", visits.weight_factor},
                  {"warnings", warnings}});
  return summary;
}

}  // namespace lyco
