#include "lyco/run/read_season.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/sheet.h"
#include "lyco/report/survey_tables.h"
#include "lyco/trial/names.h"
#include "lyco/trial/season/identity.h"

namespace lyco {
namespace {

/// Of an output folder's lock, journal and staging place.
constexpr std::string_view kWorkFilePrefix = ".lyco-";

/// A run's layout may be called plots.csv too.
bool holds_survey(const fs::path& folder) {
  const fs::path file = folder / kPlotsName;
  return fs::is_regular_file(file) &&
         lower_case(within(file.string(), [&] { return read_file(file); })).find("coverage") !=
             std::string::npos;
}

/// The surveys in a folder and below it.
struct SurveySearch {
  std::vector<fs::path> files;
  std::vector<std::string> unfinished;
  std::set<fs::path> visited;

  /// Within a survey's folder, a table without a run.json is a copy of that survey's.
  void look_in(const fs::path& folder, bool within_survey) {
    if (!visited.insert(fs::canonical(folder)).second) return;
    const bool is_recorded = fs::exists(folder / kRunName);
    const bool is_survey = (is_recorded || !within_survey) && holds_survey(folder);
    if (is_survey) files.push_back(folder / kPlotsName);
    bool was_begun = false;
    std::vector<fs::path> folders;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      std::error_code ignored;
      if (entry.is_directory(ignored) && !is_hidden(entry)) folders.push_back(entry);
      was_begun = was_begun || entry.path().filename().string().starts_with(kWorkFilePrefix);
    }
    if (was_begun && !is_recorded && !is_survey) unfinished.push_back(folder.generic_string());
    std::ranges::sort(folders, natural_less, [](const fs::path& one) { return one.string(); });
    for (const fs::path& below : folders) look_in(below, within_survey || is_survey);
  }
};

std::vector<fs::path> surveys_in(const fs::path& input, Season& season) {
  if (!fs::is_directory(input)) return {input};
  SurveySearch search;
  search.look_in(input, /*within_survey=*/false);
  if (search.files.empty() && search.unfinished.empty()) {
    throw Error(
        "{}: neither it nor a folder in it holds a survey's {}; name the --out folders of "
        "`lyco survey`",
        input.string(), kPlotsName);
  }
  std::ranges::move(search.unfinished, std::back_inserter(season.unfinished));
  return search.files;
}

/// `lyco review` keeps the model's figure beside a corrected one, and says what was reviewed.
bool is_layout_column(std::string_view name) {
  constexpr std::string_view kModel = "model_";
  return name != "reviewed" &&
         !is_own_column(name.starts_with(kModel) ? name.substr(kModel.size()) : name);
}

std::vector<Cell> read_column(const Sheet& sheet, std::size_t column) {
  const std::string& name = sheet.header()[column];
  const std::string key = column_key(name);
  const auto is_among = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::count(keys, key) > 0;
  };
  std::vector<Cell> values;
  if (is_layout_column(name) || is_among({"plot", "date", "problem"})) {
    for (std::size_t i = 0; i < sheet.size(); ++i)
      values.emplace_back(std::string(sheet.cell(i, column)));
    return values;
  }
  const std::vector<std::string> texts = sheet.texts(name);
  const auto is_number = [](const std::string& text) { return text.empty() || parse_number(text); };
  // The columns that a season computes with must be numbers, in any language.
  if (is_among({"coverage", "count", "ripe", "unripe", "weightkg", "ripeweightkg", "meanweightg",
                "mediandiametermm", "lengthmm", "faces", "weightfactor"})) {
    for (const auto& number : sheet.optional_numbers(name)) values.push_back(to_cell(number));
  } else if (!is_among({"row", "side", "survey"}) && std::ranges::all_of(texts, is_number)) {
    for (const std::string& text : texts) values.push_back(to_cell(parse_number(text)));
  } else {
    for (const std::string& text : texts) values.push_back(text.empty() ? Cell() : text);
  }
  return values;
}

/// A spreadsheet saves the date again as 6/1/2026, but leaves the time beside it as it was.
DateOrder date_order_in(const Sheet& sheet, const std::vector<std::optional<Time>>& times) {
  const std::vector<std::string> dates = sheet.texts("date");
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const std::optional<Time>& time = times[i];
    if (!time || dates[i].find_first_of("/-") == std::string::npos) continue;
    const Time day_first =
        within(sheet.place(i, "date"), [&] { return parse_time(dates[i], DateOrder::kDayFirst); });
    return std::abs(day_first.date.days - time->date.days) <= 1 ? DateOrder::kDayFirst
                                                                : DateOrder::kMonthFirst;
  }
  return DateOrder::kUnknown;
}

std::span<Season::Line> add_lines(const fs::path& file, Season& season) {
  const Sheet sheet(
      file, {"plot", "date", "coverage", "count", "ripe", "weight_kg", "ripe_weight_kg"}, "plots");
  const auto plots = sheet.names("plot");
  const auto times = sheet.optional_times("time");
  const auto dates = sheet.optional_times("date", date_order_in(sheet, times));
  const std::size_t first = season.lines.size();
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const std::optional<Time>& date = dates[i];
    if (!date) {
      throw Error("{}: has no date; fill it in, or repeat that survey with --date", sheet.place(i));
    }
    season.lines.push_back({plots[i], date->date, times[i], season.surveys.size()});
  }
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    const std::string& name = sheet.header()[column];
    if (name.empty()) continue;
    const auto known = std::ranges::find(season.header, column_key(name), column_key);
    const std::size_t place = known - season.header.begin();
    if (place == season.header.size()) {
      season.header.push_back(name);
      if (is_layout_column(name)) season.layout_columns.push_back(place);
    }
    for (std::size_t i = first; Cell& value : read_column(sheet, column)) {
      season.lines[i].values.resize(season.header.size());
      season.lines[i++].values[place] = std::move(value);
    }
  }
  return std::span(season.lines).subspan(first);
}

/// Hands each text of a column in another of the survey's tables to the line of its plot.
template <typename Take>
void read_by_plot(const fs::path& file, const std::string& column, std::span<Season::Line> lines,
                  const Take& take) {
  if (!fs::is_regular_file(file)) return;
  std::set<std::string> names;
  std::map<std::string, Season::Line*> by_name;
  for (Season::Line& line : lines) by_name[*names.insert(line.plot).first] = &line;
  const NameMatcher matcher(names, "plot");
  const Sheet sheet(file, {"plot", column});
  const std::vector<std::string> plots = sheet.texts("plot");
  const std::vector<std::string> texts = sheet.texts(column);
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const std::optional<std::string> plot =
        names.contains(plots[i]) ? plots[i] : matcher.match(plots[i]);
    if (plot && !texts[i].empty()) take(*by_name.at(*plot), texts[i]);
  }
}

void add_size(Season::Line& line, std::string diameter_mm) {
  std::ranges::replace(diameter_mm, ',', '.');
  if (const std::optional<double> mm = parse_number(diameter_mm)) {
    const auto last = static_cast<double>(line.sizes.size() - 1);
    ++line.sizes.at(static_cast<std::size_t>(std::clamp(*mm / kSizeBinMm, 0.0, last)));
  }
}

std::string setting_text(const Json& value) {
  if (value.empty()) return "default";
  if (!value.is_array()) return value.is_string() ? value.get<std::string>() : value.dump();
  return fmt::to_string(fmt::join(value.get<std::set<std::string>>(), "+"));
}

/// `models` keeps one name for each checksum, wherever the model's file lay.
SurveyMethod method_in(const Json& run, std::map<std::string, std::string>& models) {
  SurveyMethod method;
  const Json settings = run.value("settings", Json::object());
  for (const char* name : {"min_score", "ripe_by", "ripe_classes"})
    method[name] = setting_text(settings.value(name, Json()));
  for (const char* name : {"size", "tiles", "max_detections"}) {
    if (settings.contains(name)) method[name] = setting_text(settings.at(name));
  }
  if (run.contains("source")) method["source"] = run.at("source");
  method["model"] = "none (--detections)";
  if (const Json model = run.value("model", Json()); model.is_object()) {
    const std::string sha256 = model.value("sha256", "");
    const std::string name = model.value("name", "");
    method["model"] =
        sha256.empty()
            ? name
            : models.try_emplace(sha256, fmt::format("{} ({:.8})", name, sha256)).first->second;
  }
  return method;
}

void add_survey(const fs::path& file, bool sizes, std::map<std::string, std::string>& models,
                Season& season) {
  const std::span<Season::Line> lines = add_lines(file, season);
  const bool in_own_folder = file.stem() == fs::path(kPlotsName).stem();
  const fs::path folder = file.parent_path();
  Season::Survey& survey = season.surveys.emplace_back(
      Season::Survey{(in_own_folder && !folder.empty() ? folder : file).generic_string()});
  if (!in_own_folder) return;

  const auto any_has = [&](const char* name) {
    const SeasonColumn column(season, name);
    return std::ranges::any_of(lines, [&](const Season::Line& line) { return column(line) > 0.0; });
  };
  read_by_plot(
      folder / "faces.csv", "side", lines,
      [](Season::Line& line, const std::string& side) { line.sides.insert(lower_case(side)); });
  if (sizes && any_has("median_diameter_mm"))
    read_by_plot(folder / "fruit.csv", "diameter_mm", lines, add_size);

  const fs::path record = folder / kRunName;
  if (!fs::is_regular_file(record)) return;
  try {
    const Json run = Json::parse(within(record.string(), [&] { return read_text(record); }));
    survey.method = method_in(run, models);
    survey.faces_merged = run.value("both_faces_merged", false);
  } catch (const Json::exception&) {
    throw Error("{}: is damaged; repeat that survey", record.string());
  }
  // Release 0.1.0 did not record the source, but its videos had no scale.
  survey.method.try_emplace("source", any_has("length_mm") ? "trolley" : "videos");
}

}  // namespace

Season read_season(const std::vector<fs::path>& inputs, Progress& progress, bool sizes) {
  Season season;
  std::set<fs::path> seen;
  std::map<std::string, std::string> models;
  for (const fs::path& input : inputs) {
    for (const fs::path& file : surveys_in(input, season)) {
      if (seen.insert(fs::weakly_canonical(file)).second) {
        add_survey(file, sizes, models, season);
      } else {
        progress.note(fmt::format("{}: is named twice, and read once", file.string()));
      }
    }
  }
  if (season.surveys.empty()) {
    throw Error("{}: holds a run that did not finish; give the same command again to finish it",
                fmt::join(season.unfinished, ", "));
  }
  for (Season::Line& line : season.lines) {
    line.values.resize(season.header.size());
    line.values.emplace_back(season.surveys[line.survey].name);
  }
  season.header.emplace_back("survey");
  identify_plots(season, progress);
  return season;
}

}  // namespace lyco
