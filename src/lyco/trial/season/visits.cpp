#include "lyco/trial/season/visits.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

using DayLines = std::vector<const Season::Line*>;

/// Each survey's, with what it does not say taken from a survey that agrees with all that it says.
std::vector<SurveyMethod> completed_methods(const std::vector<Season::Survey>& surveys) {
  std::vector<SurveyMethod> distinct;
  std::vector<std::size_t> places;
  for (const Season::Survey& survey : surveys) {
    const auto agrees = [&](const SurveyMethod& other) {
      return std::ranges::all_of(survey.method, [&](const auto& entry) {
        return !other.contains(entry.first) || other.at(entry.first) == entry.second;
      });
    };
    places.push_back(std::ranges::find_if(distinct, agrees) - distinct.begin());
    distinct.resize(std::max(distinct.size(), places.back() + 1));
    distinct[places.back()].insert(survey.method.begin(), survey.method.end());
  }
  const auto methods = std::views::transform(places, [&](std::size_t i) { return distinct[i]; });
  return {methods.begin(), methods.end()};
}

/// For each method, its entries that not all the others share.
std::vector<std::string> differences(const std::vector<SurveyMethod>& methods) {
  std::vector<std::string> texts;
  for (const SurveyMethod& method : methods) {
    std::vector<std::string> entries;
    for (const auto& [name, value] : method) {
      const auto differs = [&](const SurveyMethod& other) {
        return other.contains(name) && other.at(name) != value;
      };
      if (std::ranges::any_of(methods, differs))
        entries.push_back(fmt::format("{} {}", name, value));
    }
    texts.push_back(fmt::to_string(fmt::join(entries, ", ")));
  }
  return texts;
}

class VisitFinder {
 public:
  explicit VisitFinder(const Season& season)
      : season_(&season), of_survey_(completed_methods(season.surveys)) {}

  Visits find() {
    std::map<std::string, std::size_t> plots;
    for (const Season::Plot& plot : season_->plots) plots.emplace(plot.layout.plot, plots.size());
    std::map<std::pair<Date, std::size_t>, DayLines> days;
    for (const Season::Line& line : season_->lines)
      days[{line.date, plots.at(line.plot)}].push_back(&line);
    visits_.weight_factor = factor_of(season_->lines.back());
    visits_.left_out.resize(season_->lines.size());
    for (const auto& [day, lines] : days) {
      for (Visit& visit : join_faces(lines)) {
        std::tie(visit.date, visit.plot) = day;
        add_up(visit);
        visits_.all.push_back(std::move(visit));
      }
    }
    number_methods();
    choose_methods_of_dates();
    for (auto first = visits_.all.begin(); const auto& [day, lines] : days) {
      const auto last = std::find_if(first, visits_.all.end(), [&](const Visit& visit) {
        return std::pair(visit.date, visit.plot) != day;
      });
      let_best_stand(
          *std::ranges::max_element(std::reverse_iterator(last), std::reverse_iterator(first), {},
                                    [&](const Visit& visit) { return merit(visit); }),
          lines);
      first = last;
    }
    return std::move(visits_);
  }

 private:
  double factor_of(const Season::Line& line) const {
    const double factor = factor_(line).value_or(1);
    if (factor > 0) return factor;
    throw Error("plot {} on {}: its weight_factor is {}, but must be above 0", line.plot,
                format_date(line.date), factor);
  }

  bool is_merged(const Season::Line& line) const {
    return season_->surveys[line.survey].faces_merged && faces_(line) > 1.0;
  }

  /// Whether a line without a count adds nothing to `lines`, since others counted its faces.
  bool is_made_good(const Season::Line& failed, const DayLines& lines) const {
    return !count_(failed) && std::ranges::any_of(lines, [&](const Season::Line* other) {
      return count_(*other) && (other->sides.empty() || failed.sides.size() > 1 ||
                                std::ranges::includes(other->sides, failed.sides));
    });
  }

  bool can_join(const Visit& visit, const Season::Line& line) const {
    const Season::Line& first = *visit.lines.front();
    const auto is_seen = [&](const std::string& side) { return visit.sides.contains(side); };
    return !line.sides.empty() && !visit.sides.empty() &&
           std::ranges::none_of(line.sides, is_seen) && !is_merged(first) && !is_merged(line) &&
           of_survey_[first.survey] == of_survey_[line.survey];
  }

  /// Each of a plot's lines of one date joins the latest visit that lacks its faces.
  std::vector<Visit> join_faces(DayLines lines) const {
    std::ranges::stable_sort(lines, {}, [](const Season::Line* line) {
      return line->time.value_or(Time{line->date}).unix_s();
    });
    std::vector<Visit> visits;
    for (const Season::Line* line : lines) {
      if (is_made_good(*line, lines)) continue;
      const auto latest_first = std::views::reverse(visits);
      const auto open = std::ranges::find_if(
          latest_first, [&](const Visit& visit) { return can_join(visit, *line); });
      Visit& visit = open == latest_first.end() ? visits.emplace_back() : *open;
      visit.lines.push_back(line);
      visit.sides.insert(line->sides.begin(), line->sides.end());
    }
    return visits;
  }

  void add_up(Visit& visit) const {
    const auto sum = [&](const SeasonColumn& column, const auto& weight) -> std::optional<double> {
      double total = 0;
      for (const Season::Line* line : visit.lines) {
        if (weight(*line) == 0) continue;
        const std::optional<double> value = column(*line);
        if (!value) return std::nullopt;
        total += *value * weight(*line);
      }
      return total;
    };
    const auto once = [](const Season::Line& /*line*/) { return 1.0; };
    const auto rescaled = [&](const Season::Line& line) {
      return visits_.weight_factor / factor_of(line);
    };
    visit.count = sum(count_, once);
    visit.ripe = sum(ripe_, once);
    visit.unripe = sum(unripe_, once);
    visit.weight_kg = sum(weight_, rescaled);
    visit.ripe_weight_kg = sum(ripe_weight_, rescaled);
    if (const double fruit = visit.count.value_or(0); fruit > 0) {
      const auto share = [&](const Season::Line& line) { return count_(line).value_or(0) / fruit; };
      visit.median_diameter_mm = sum(diameter_, share);
      visit.mean_weight_g =
          sum(mean_weight_, [&](const Season::Line& line) { return share(line) * rescaled(line); });
    }
    for (const Season::Line* line : visit.lines) {
      if (visit.problem.empty()) visit.problem = line->text(problem_);
    }
    if (!visit.count && visit.problem.empty()) visit.problem = "no count";
  }

  SurveyMethod method_of(const Visit& visit) const {
    double faces = 0;
    for (const Season::Line* line : visit.lines)
      faces += faces_(*line).value_or(std::max(static_cast<double>(line->sides.size()), 1.0));
    SurveyMethod method = of_survey_[visit.lines.front()->survey];
    method["faces"] = fmt::format("{}{}", faces, is_merged(*visit.lines.front()) ? " merged" : "");
    return method;
  }

  /// By the plots and dates that each has counted. Of two that are level, the later comes first.
  void number_methods() {
    std::map<SurveyMethod, std::set<std::pair<Date, std::size_t>>> days;
    for (const Visit& visit : visits_.all) {
      if (visit.count) days[method_of(visit)].emplace(visit.date, visit.plot);
    }
    std::vector<SurveyMethod> methods(std::views::keys(days).begin(), std::views::keys(days).end());
    std::ranges::stable_sort(methods, std::greater(), [&](const SurveyMethod& method) {
      return std::pair(days.at(method).size(), days.at(method).rbegin()->first);
    });
    for (Visit& visit : visits_.all) {
      if (visit.count)
        visit.method = std::ranges::find(methods, method_of(visit)) - methods.begin();
    }
    visits_.methods = differences(methods);
    visits_.methods.resize(std::max<std::size_t>(methods.size(), 1));
  }

  void choose_methods_of_dates() {
    std::map<Date, std::vector<std::set<std::size_t>>> plots;
    for (const Visit& visit : visits_.all) {
      auto& by_method = plots.try_emplace(visit.date, visits_.methods.size()).first->second;
      if (visit.count) by_method[visit.method].insert(visit.plot);
    }
    for (const auto& [date, by_method] : plots) {
      visits_.method_on[date] =
          std::ranges::max_element(by_method, {}, std::ranges::size) - by_method.begin();
    }
  }

  bool is_like_its_date(const Visit& visit) const {
    return visit.method == visits_.method_on.at(visit.date);
  }

  std::tuple<bool, bool, bool, double> merit(const Visit& visit) const {
    double coverage = 1;
    for (const Season::Line* line : visit.lines)
      coverage = std::min(coverage, coverage_(*line).value_or(1));
    return {visit.count.has_value(), is_like_its_date(visit), visit.problem.empty(), coverage};
  }

  void let_best_stand(Visit& best, const DayLines& lines) {
    const bool is_unlike = best.count && !is_like_its_date(best);
    if (is_unlike) {
      best = {.plot = best.plot,
              .date = best.date,
              .lines = best.lines,
              .method = best.method,
              .problem =
                  fmt::format("has {}, but the other plots have {}", visits_.methods[best.method],
                              visits_.methods[visits_.method_on.at(best.date)])};
    }
    best.stands = true;
    for (const Season::Line* line : lines) {
      std::string& reason = visits_.left_out[line - season_->lines.data()];
      if (std::ranges::count(best.lines, line) == 0) {
        reason = "repeated in " + season_->surveys[best.lines.front()->survey].name;
      } else if (is_unlike) {
        reason = best.problem;
      }
    }
  }

  const Season* season_;
  std::vector<SurveyMethod> of_survey_;
  SeasonColumn coverage_{*season_, "coverage"};
  SeasonColumn count_{*season_, "count"};
  SeasonColumn ripe_{*season_, "ripe"};
  SeasonColumn unripe_{*season_, "unripe"};
  SeasonColumn weight_{*season_, "weight_kg"};
  SeasonColumn ripe_weight_{*season_, "ripe_weight_kg"};
  SeasonColumn mean_weight_{*season_, "mean_weight_g"};
  SeasonColumn diameter_{*season_, "median_diameter_mm"};
  SeasonColumn faces_{*season_, "faces"};
  SeasonColumn factor_{*season_, "weight_factor"};
  std::optional<std::size_t> problem_ = season_->find("problem");
  Visits visits_;
};

}  // namespace

Visits find_visits(const Season& season) { return VisitFinder(season).find(); }

std::vector<std::string> surveys_left_out(const Season& season, const Visits& visits) {
  std::vector<std::string> warnings;
  warnings.reserve(season.unfinished.size() + visits.methods.size());
  for (const std::string& folder : season.unfinished) {
    warnings.push_back(fmt::format(
        "{}: holds a run that did not finish, which is left out. Give the same command again to "
        "finish it.",
        folder));
  }
  for (std::size_t method = 1; method < visits.methods.size(); ++method) {
    std::set<std::string> surveys;
    std::set<std::string> plots;
    for (const Visit& visit : visits.all) {
      if (visit.method != method) continue;
      plots.insert(season.plots[visit.plot].layout.plot);
      for (const Season::Line* line : visit.lines)
        surveys.insert(season.surveys[line->survey].name);
    }
    warnings.push_back(fmt::format(
        "Most counts were made with {}. Those with {} cannot be compared with them, and are left "
        "out of the season: {} ({}: {}). Survey them again in the same way, or run this on them "
        "alone.",
        visits.methods.front(), visits.methods[method], list_some(surveys),
        counted(plots.size(), "plot"), list_some(plots)));
  }
  return warnings;
}

}  // namespace lyco
