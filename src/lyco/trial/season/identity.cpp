#include "lyco/trial/season/identity.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "lyco/core/text.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

using SeasonLines = std::vector<Season::Line*>;

/// A night's runs follow each other within the first, and all begin within the second.
constexpr double kLongestBreakS = 6 * 3600;
constexpr double kLongestNightS = 16 * 3600;

void join_nights(std::vector<Season::Line>& lines) {
  std::multimap<double, Season::Line*> by_time;
  for (Season::Line& line : lines) {
    if (line.time && line.time->day_s) by_time.emplace(line.time->unix_s(), &line);
  }
  const Season::Line* first = nullptr;
  double first_s = 0;
  double last_s = 0;
  for (const auto& [now_s, line] : by_time) {
    if (first == nullptr || now_s - last_s > kLongestBreakS || now_s - first_s > kLongestNightS)
      std::tie(first, first_s) = std::tie(line, now_s);
    if (std::abs(line->date.days - first->date.days) == 1) line->date = first->date;
    last_s = now_s;
  }
}

/// The longest spelling stands, since a spreadsheet only takes away.
void spell_alike(std::vector<SeasonLines> surveys) {
  std::ranges::stable_sort(surveys, std::greater(), [](const SeasonLines& lines) {
    double letters = 0;
    for (const Season::Line* line : lines) letters += static_cast<double>(line->plot.size());
    return letters / static_cast<double>(lines.size());
  });
  std::set<std::string> known;
  for (const SeasonLines& lines : surveys) {
    const NameMatcher matcher(known, "plot");
    std::set<std::string> own;
    for (const Season::Line* line : lines) own.insert(line->plot);
    for (Season::Line* line : lines) {
      const std::string name = matcher.match(line->plot).value_or(line->plot);
      if (own.insert(name).second) line->plot = name;
      known.insert(line->plot);
    }
  }
}

/// Whether `later` says nothing new: it is empty, or is what a spreadsheet makes of `earlier`.
bool adds_nothing(const std::string& earlier, const std::string& later) {
  const std::optional<double> number = parse_number(later);
  return later.empty() || (number && number == parse_number(earlier)) ||
         lower_case(earlier) == lower_case(later);
}

/// Sorts surveys into the houses that they are of.
class Houses {
 public:
  explicit Houses(const Season& season) : house_column_(season.find(kHouseColumn)) {
    for (const char* name : {kGenotypeColumn, kHouseColumn, kReplicateColumn, "block", "treatment"})
      telling_.push_back(season.find(name));
  }

  int add(const SeasonLines& survey, const std::string& folder) {
    std::size_t best = houses_.size();
    int most = -1;
    for (std::size_t i = 0; i < houses_.size(); ++i) {
      const int votes = votes_for(houses_[i], survey);
      if (votes > most) std::tie(best, most) = std::tie(i, votes);
    }
    if (best == houses_.size()) {
      const std::string name = survey.front()->text(house_column_);
      names_.push_back(name.empty() || std::ranges::count(names_, name) > 0 ? folder : name);
      houses_.emplace_back();
    }
    for (const Season::Line* line : survey) houses_[best][line->plot] = line;
    return static_cast<int>(best);
  }

  const std::vector<std::string>& names() const { return names_; }

  bool share(const std::string& plot) const {
    return std::ranges::count_if(houses_, [&](const House& one) { return one.contains(plot); }) > 1;
  }

 private:
  using House = std::map<std::string, const Season::Line*>;

  /// The shared plots whose layouts agree, less those whose layouts do not.
  int votes_for(const House& house, const SeasonLines& survey) const {
    int votes = 0;
    for (const Season::Line* line : survey) {
      const auto known = house.find(line->plot);
      if (known == house.end()) continue;
      const auto agrees = [&](std::optional<std::size_t> column) {
        const std::string earlier = known->second->text(column);
        return earlier.empty() || adds_nothing(earlier, line->text(column));
      };
      votes += std::ranges::all_of(telling_, agrees) ? 1 : -1;
    }
    return votes;
  }

  std::optional<std::size_t> house_column_;
  std::vector<std::optional<std::size_t>> telling_;
  std::vector<House> houses_;
  std::vector<std::string> names_;
};

/// Returns each survey's house.
std::vector<int> part_houses(Season& season, const std::vector<SeasonLines>& surveys,
                             Progress& progress) {
  Houses houses(season);
  std::vector<int> house_of;
  house_of.reserve(surveys.size());
  for (const SeasonLines& lines : surveys)
    house_of.push_back(houses.add(lines, season.surveys[house_of.size()].name));
  if (houses.names().size() == 1) return house_of;
  for (Season::Line& line : season.lines) {
    if (houses.share(line.plot))
      line.plot += fmt::format(" ({})", houses.names()[house_of[line.survey]]);
  }
  progress.note(
      fmt::format("The layouts give one name to different plots, so they are taken as {}: {}.",
                  counted(houses.names().size(), "house"), fmt::join(houses.names(), ", ")));
  return house_of;
}

}  // namespace

void identify_plots(Season& season, Progress& progress) {
  join_nights(season.lines);
  std::ranges::stable_sort(season.lines, {}, &Season::Line::date);
  std::vector<SeasonLines> surveys(season.surveys.size());
  for (Season::Line& line : season.lines) surveys[line.survey].push_back(&line);
  spell_alike(surveys);
  const std::vector<int> house_of = part_houses(season, surveys, progress);

  const std::size_t plot_column = season.find("plot").value_or(0);
  const std::size_t date_column = season.find("date").value_or(0);
  const std::optional<std::size_t> row_column = season.find("row");
  std::map<std::string, std::size_t> places;
  for (Season::Line& line : season.lines) {
    line.values[plot_column] = line.plot;
    line.values[date_column] = line.date;
    const auto [place, is_new] = places.try_emplace(line.plot, season.plots.size());
    if (is_new) season.plots.push_back({line, house_of[line.survey]});
    Season::Line& layout = season.plots[place->second].layout;
    if (row_column && layout.text(row_column).empty())
      layout.values[*row_column] = line.values[*row_column];
    for (const std::size_t column : season.layout_columns) {
      const std::string earlier = layout.text(column);
      const std::string later = line.text(column);
      if (later.size() > earlier.size() || !adds_nothing(earlier, later))
        layout.values[column] = line.values[column];
    }
  }
}

}  // namespace lyco
