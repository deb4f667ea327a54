#include "lyco/run/read_season.h"

#include <algorithm>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/table/sheet.h"
#include "lyco/report/survey_tables.h"

namespace lyco {
namespace {

/// A run's layout may be called plots.csv too.
bool holds_survey(const fs::path& folder) {
  const fs::path file = folder / kPlotsName;
  return fs::is_regular_file(file) &&
         lower_case(within(file.string(), [&] { return read_file(file); })).find("coverage") !=
             std::string::npos;
}

std::vector<fs::path> surveys_in(const fs::path& input) {
  if (!fs::is_directory(input)) return {input};
  if (holds_survey(input)) return {input / kPlotsName};
  std::vector<fs::path> files;
  for (const fs::path& folder : fs::directory_iterator(input)) {
    if (!is_hidden(folder) && holds_survey(folder)) files.push_back(folder / kPlotsName);
  }
  if (files.empty()) {
    throw Error(
        "{}: neither it nor a folder in it holds a survey's {}; name the --out folders of "
        "`lyco survey`",
        input.string(), kPlotsName);
  }
  std::ranges::sort(files, natural_less, [](const fs::path& file) { return file.string(); });
  return files;
}

std::vector<Cell> read_column(const Sheet& sheet, std::size_t column) {
  const std::string& name = sheet.header()[column];
  const std::string key = column_key(name);
  std::vector<Cell> values;
  if (!is_own_column(name) || key == "plot" || key == "row") {
    for (std::size_t i = 0; i < sheet.size(); ++i)
      values.emplace_back(std::string(sheet.cell(i, column)));
  } else if (key == "date") {
    for (const Time& time : sheet.times(name)) values.emplace_back(time.date);
  } else if (key == "time" || key == "side" || key == "problem" || key == "survey") {
    for (const std::string& text : sheet.texts(name))
      values.push_back(text.empty() ? Cell() : text);
  } else {
    for (const auto& number : sheet.optional_numbers(name))
      values.push_back(number ? *number : Cell());
  }
  return values;
}

void add_survey(const fs::path& file, Season& season) {
  const Sheet sheet(file,
                    {"plot", "date", "coverage", "count", "ripe", "weight_kg", "ripe_weight_kg"});
  const auto plots = sheet.names("plot");
  const auto dates = sheet.optional_times("date");
  const auto times = sheet.optional_times("time");
  const std::size_t first = season.lines.size();
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const std::optional<Time>& date = dates[i];
    if (!date) {
      throw Error("{}: has no date; fill it in, or repeat that survey with --date", sheet.place(i));
    }
    season.lines.push_back({plots[i], date->date, times[i]});
  }
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    const std::string& name = sheet.header()[column];
    if (name.empty()) continue;
    const std::size_t place = season.find(name).value_or(season.header.size());
    if (place == season.header.size()) season.header.push_back(name);
    for (std::size_t i = first; Cell& value : read_column(sheet, column)) {
      season.lines[i].values.resize(season.header.size());
      season.lines[i++].values[place] = std::move(value);
    }
  }
}

}  // namespace

Season read_season(const std::vector<fs::path>& inputs, Progress& progress) {
  Season season;
  std::set<fs::path> seen;
  std::vector<std::size_t> survey_of_line;
  for (const fs::path& input : inputs) {
    for (const fs::path& file : surveys_in(input)) {
      if (!seen.insert(fs::weakly_canonical(file)).second) {
        progress.note(fmt::format("{}: is named twice, and read once", file.string()));
        continue;
      }
      add_survey(file, season);
      survey_of_line.resize(season.lines.size(), season.surveys.size());
      const bool by_folder = file.filename() == kPlotsName && file.has_parent_path();
      season.surveys.push_back((by_folder ? file.parent_path() : file).generic_string());
    }
  }
  for (std::size_t i = 0; i < season.lines.size(); ++i) {
    season.lines[i].values.resize(season.header.size());
    season.lines[i].values.emplace_back(season.surveys[survey_of_line[i]]);
  }
  season.header.emplace_back("survey");
  std::ranges::stable_sort(season.lines, {}, &Season::Line::date);
  return season;
}

}  // namespace lyco
