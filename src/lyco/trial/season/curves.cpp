#include "lyco/trial/season/curves.h"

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

}  // namespace lyco
