#include "lyco/report/season_output.h"

#include <ranges>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"
#include "lyco/core/text.h"
#include "lyco/report/page.h"
#include "lyco/report/survey_tables.h"

namespace lyco {
namespace {

/// What pages/season.js draws.
Json curve_data(const PlotGroups& groups, const std::string& by) {
  Json data{{"by", by}, {"measures", Json::array()}};
  std::set<std::size_t> measured;
  for (const auto& [name, group] : groups) {
    Json points(kCurveMeasures.size(), Json::array());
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
    data["measures"].push_back({{"index", i},
                                {"label", kCurveMeasures.at(i).label},
                                {"decimals", kCurveMeasures.at(i).decimals}});
  }
  return data;
}

}  // namespace

Table season_table(const Season& season) {
  TableOf table("season", season.lines);
  for (std::size_t column = 0; const std::string& name : season.header) {
    if (is_own_column(name)) {
      table.with(name, [column](const Season::Line& line) { return line.values[column]; });
    } else {
      std::vector<std::string> cells;
      cells.reserve(season.lines.size());
      for (const Season::Line& line : season.lines) cells.push_back(line.text(column));
      table.add(name, [typed = typed_column(cells)](std::size_t i) { return typed[i]; });
    }
    ++column;
  }
  return table;
}

Table curve_table(const PlotGroups& groups, const std::string& by) {
  struct Line {
    std::string name;
    Date date;
    const PlotGroup::Measures* measures;
  };
  std::vector<Line> lines;
  for (const auto& [name, group] : groups) {
    for (const auto& [date, measures] : group.days) lines.push_back({name, date, &measures});
  }
  TableOf table("curves", std::move(lines));
  table.with(by, &Line::name).with("date", &Line::date).with("plots", [](const Line& line) {
    return line.measures->front().size();
  });
  for (std::size_t i = 0; i < kCurveMeasures.size(); ++i)
    table.with(
        kCurveMeasures.at(i).column,
        [i](const Line& line) { return mean_of(line.measures->at(i)); }, 4);
  return table;
}

TextTable season_summary(const Season& season, const SeasonDays& days) {
  const SeasonColumn count(season, "count");
  const SeasonColumn weight(season, "weight_kg");
  TextTable table{"Mean per plot", {"date", "plots", "counted", "fruit", "kg"}};
  for (const auto& [date, plots] : days) {
    std::vector<double> counts;
    std::vector<double> weights;
    for (const Season::Line* line : std::views::values(plots)) {
      if (const auto value = count(*line)) counts.push_back(*value);
      if (const auto value = weight(*line)) weights.push_back(*value);
    }
    table.rows.push_back({format_date(date), std::to_string(plots.size()),
                          std::to_string(counts.size()), format_figure(mean_of(counts), 1),
                          format_figure(mean_of(weights), 2)});
  }
  return table;
}

std::string render_season_page(const Season& season, const SeasonDays& days,
                               const PlotGroups& groups, const std::string& by,
                               const std::vector<std::string>& warnings) {
  const Page page{
      .title = "Season",
      .subtitle = fmt::format(
          "From {} to {}. Counts and weights are of the fruit that were seen on the plants.",
          format_date(days.begin()->first), format_date(days.rbegin()->first)),
      .headlines = {{std::to_string(season.surveys.size()), "surveys"},
                    {std::to_string(days.size()), "dates"},
                    {std::to_string(groups.size()), "curves, by " + by}},
      .warnings = warnings};
  return render_page("season.html", page, {{"by", by}, {"data", to_text(curve_data(groups, by))}});
}

}  // namespace lyco
