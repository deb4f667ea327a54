#include "lyco/plots/curves.h"

#include "lyco/core/error.h"
#include "lyco/plots/statistics.h"

namespace lyco {

SeasonDays best_lines(const Season& season) {
  const SeasonColumn count(season, "count");
  const SeasonColumn coverage(season, "coverage");
  const auto merit = [&](const Season::Line& line) {
    return std::pair(count(line).has_value(), coverage(line));
  };
  SeasonDays days;
  for (const Season::Line& line : season.lines) {
    const Season::Line*& best = days[line.date][line.plot];
    if (best == nullptr || merit(line) >= merit(*best)) best = &line;
  }
  return days;
}

PlotGroups group_plots(const Season& season, const SeasonDays& days, std::size_t by) {
  std::vector<SeasonColumn> measures;
  measures.reserve(kCurveMeasures.size());
  for (const CurveMeasure& measure : kCurveMeasures) measures.emplace_back(season, measure.column);
  PlotGroups groups(natural_less);
  for (const auto& [date, plots] : days) {
    for (const auto& [plot, line] : plots) {
      const std::string name = line->text(by);
      PlotGroup& group = groups[name.empty() ? "NA" : name];
      group.plots.insert(plot);
      for (std::size_t i = 0; i < measures.size(); ++i) {
        std::vector<double>& values = group.days[date].at(i);
        if (const auto value = measures[i](*line)) values.push_back(*value);
      }
    }
  }
  return groups;
}

DataTable curve_table(const PlotGroups& groups, const std::string& by) {
  std::vector<std::vector<Value>> lines;
  for (const auto& [name, group] : groups) {
    for (const auto& [date, measures] : group.days) {
      lines.push_back({name, date, rounded(measures.front().size())});
      for (const auto& values : measures) lines.back().push_back(rounded(mean_of(values), 4));
    }
  }
  DataTable table{
      "curves", {by, "date", "plots"}, lines.size(), [lines](std::size_t i) { return lines[i]; }};
  for (const CurveMeasure& measure : kCurveMeasures) table.header.emplace_back(measure.column);
  return table;
}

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

}  // namespace lyco
