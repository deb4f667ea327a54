#include "lyco/report/season_tables.h"

#include <algorithm>
#include <ranges>

#include "lyco/core/statistics.h"
#include "lyco/core/text.h"
#include "lyco/report/survey_tables.h"
#include "lyco/report/text_table.h"

namespace lyco {
namespace {

constexpr int kMeanDecimals = 8;
constexpr std::size_t kMostGenotypesPrinted = 20;

using VisitList = std::vector<const Visit*>;

std::vector<double> known_figures(const VisitList& visits, std::optional<double> Visit::* figure) {
  std::vector<double> values;
  for (const Visit* visit : visits) {
    if (const std::optional<double>& value = visit->*figure) values.push_back(*value);
  }
  return values;
}

/// Only a season that mixes methods has the column. The season as a whole has no date.
template <typename Line>
void add_method_column(TableOf<Line>& table, const Visits& visits) {
  if (visits.methods.size() == 1) return;
  table.with("method", [&visits](const Line& line) {
    const std::optional<Date> date = line.date;
    return visits.methods[date ? visits.method_on.at(*date) : 0];
  });
}

Table season_table(const Season& season, const Visits& visits) {
  TableOf table("season", season.lines);
  for (std::size_t column = 0; const std::string& name : season.header) {
    if (std::ranges::count(season.layout_columns, column) == 0) {
      table.with(name, [column](const Season::Line& line) { return line.values[column]; });
    } else {
      std::vector<std::string> cells;
      cells.reserve(season.lines.size());
      for (const Season::Line& line : season.lines) cells.push_back(line.text(column));
      table.add(name, [typed = typed_column(cells)](std::size_t i) { return typed[i]; });
    }
    ++column;
  }
  std::vector<std::string> reasons = visits.left_out;
  for (const Visit& visit : visits.all) {
    for (const Season::Line* line : visit.lines) {
      std::string& reason = reasons[line - season.lines.data()];
      if (visit.method == 0 || !reason.empty()) continue;
      reason = fmt::format("has {}, but the season has {}", visits.methods[visit.method],
                           visits.methods.front());
    }
  }
  if (!std::ranges::all_of(reasons, &std::string::empty))
    table.add("left_out", [reasons](std::size_t i) { return Cell(reasons[i]); });
  return table;
}

Table curve_table(const Visits& visits, const TrialMeans& means) {
  struct Line {
    std::string name;
    Date date;
    VisitList visits;
  };
  // Plots without a genotype come last.
  std::map<std::pair<unsigned, Date>, VisitList> groups;
  for (const Visit& visit : visits.all) {
    if (visit.stands) groups[{means.genotype_of_plot[visit.plot], visit.date}].push_back(&visit);
  }
  std::vector<Line> lines;
  for (const auto& [key, of_group] : groups) {
    const auto& [genotype, date] = key;
    lines.push_back(
        {genotype < means.genotypes.size() ? means.genotypes[genotype] : "", date, of_group});
  }
  TableOf table("curves", std::move(lines));
  table.with(means.by, &Line::name).with("date", &Line::date).with("plots", [](const Line& line) {
    return known_figures(line.visits, &Visit::count).size();
  });
  for (const auto& [name, figure] : {std::pair{"count", &Visit::count},
                                     {"ripe", &Visit::ripe},
                                     {"weight_kg", &Visit::weight_kg},
                                     {"ripe_weight_kg", &Visit::ripe_weight_kg},
                                     {"median_diameter_mm", &Visit::median_diameter_mm}}) {
    table.with(
        name, [figure](const Line& line) { return mean_of(known_figures(line.visits, figure)); },
        4);
  }
  add_method_column(table, visits);
  return table;
}

/// A trait on a date, or without one in the whole season.
struct FitLine {
  const Trait* trait;
  std::optional<Date> date;
  const TrialFit* fit;

  Cell date_cell() const { return date ? Cell(*date) : Cell("all"); }
};

std::vector<FitLine> fit_lines(const TrialMeans& means) {
  std::vector<FitLine> lines;
  for (const TraitMeans& one : means.traits) {
    if (one.season) lines.push_back({&one.trait, std::nullopt, &*one.season});
    for (const auto& [date, fit] : one.on_date) lines.push_back({&one.trait, date, &fit});
  }
  return lines;
}

Table mean_table(const Visits& visits, const TrialMeans& means) {
  struct Line : FitLine {
    int genotype;
    const AdjustedMean* of;
  };
  std::vector<Line> lines;
  for (const FitLine& line : fit_lines(means)) {
    for (const auto& [genotype, mean] : line.fit->means) lines.push_back({line, genotype, &mean});
  }
  const auto bound = [](double sign) {
    return [sign](const Line& line) {
      const AdjustedMean& of = *line.of;
      return of.margin ? std::optional(of.mean + sign * *of.margin) : std::nullopt;
    };
  };
  TableOf table("means", std::move(lines));
  table.with(means.by, [&means](const Line& line) { return means.genotypes[line.genotype]; })
      .with("trait", [](const Line& line) { return line.trait->column; })
      .with("date", &Line::date_cell)
      .with(
          "mean", [](const Line& line) { return line.of->mean; }, kMeanDecimals)
      .with(
          "se",
          [](const Line& line) { return line.date ? line.of->pooled_se : line.of->clustered_se; },
          kMeanDecimals)
      .with("plots", [](const Line& line) { return line.of->plots; })
      .with(
          "pooled_se", [](const Line& line) { return line.of->pooled_se; }, kMeanDecimals)
      .with("low", bound(-1), kMeanDecimals)
      .with("high", bound(1), kMeanDecimals);
  add_method_column(table, visits);
  return table;
}

std::optional<bool> genotypes_differ(const TrialFit& fit) {
  return fit.p_value ? std::optional(*fit.p_value < 0.05) : std::nullopt;
}

Table statistics_table(const Visits& visits, const TrialMeans& means) {
  const auto of_fit = [](auto figure) {
    return [figure](const FitLine& line) { return std::invoke(figure, *line.fit); };
  };
  TableOf table("statistics", fit_lines(means));
  table.with("trait", [](const FitLine& line) { return line.trait->column; })
      .with("date", &FitLine::date_cell)
      .with("differ", of_fit(genotypes_differ))
      .with("p_value", of_fit(&TrialFit::p_value), kMeanDecimals)
      .with("lsd", of_fit(&TrialFit::lsd), kMeanDecimals)
      .with("heritability", of_fit(&TrialFit::heritability), kMeanDecimals)
      .with("error_df", of_fit(&TrialFit::error_df));
  add_method_column(table, visits);
  return table;
}

TextTable date_summary(const Visits& visits) {
  std::map<Date, VisitList> days;
  for (const Visit& visit : visits.all) {
    if (visit.stands) days[visit.date].push_back(&visit);
  }
  const bool is_mixed = visits.methods.size() > 1;
  TextTable table{"Mean per plot", {"date", "plots", "counted", "fruit", "kg"}};
  if (is_mixed) table.header.emplace_back("method");
  for (const auto& [date, of_date] : days) {
    const std::vector<double> counts = known_figures(of_date, &Visit::count);
    table.rows.push_back({format_date(date), std::to_string(of_date.size()),
                          std::to_string(counts.size()), format_figure(mean_of(counts), 1),
                          format_figure(mean_of(known_figures(of_date, &Visit::weight_kg)), 2)});
    if (is_mixed) table.rows.back().push_back(visits.methods[visits.method_on.at(date)]);
  }
  return table;
}

TextTable genotype_ranking(const TrialMeans& means, const Trait& trait, const TrialFit& fit) {
  std::vector<std::pair<int, AdjustedMean>> ranked(fit.means.begin(), fit.means.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& one) { return one.second.mean; });
  TextTable table{trait.label + ", adjusted mean of the season",
                  {means.by, "plots", "mean", "95% +/-"}};
  for (const auto& [genotype, of] : std::views::take(ranked, kMostGenotypesPrinted)) {
    table.rows.push_back({means.genotypes[genotype], std::to_string(of.plots),
                          format_figure(of.mean, trait.decimals),
                          format_figure(of.margin, trait.decimals)});
  }
  if (ranked.size() > table.rows.size())
    table.rows.push_back({fmt::format("({} more)", ranked.size() - table.rows.size())});
  return table;
}

}  // namespace

std::vector<Table> season_tables(const SeasonResult& result) {
  const Visits& visits = *result.visits;
  return {season_table(*result.season, visits), curve_table(visits, *result.means),
          mean_table(visits, *result.means), statistics_table(visits, *result.means)};
}

std::string verdict_on(const TraitMeans& means, const std::string& by) {
  if (!means.season) return "There are no means for the season.";
  const TrialFit& fit = *means.season;
  if (fit.means.size() < 2) return fmt::format("There is only one {}.", by);
  if (!fit.p_value) {
    return fmt::format("No {} has enough plots to tell its differences from chance.", by);
  }
  const std::string subject = by == "genotype" ? "genotypes" : "means by " + by;
  const std::string p =
      *fit.p_value < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", *fit.p_value);
  const std::string figures =
      fmt::format("The least significant difference is {}, and the heritability is {}.",
                  format_figure(fit.lsd, means.trait.decimals), format_figure(fit.heritability, 2));
  if (genotypes_differ(fit) == true)
    return fmt::format("The {} differ ({}). {}", subject, p, figures);
  return fmt::format("The {} do not differ ({}), so their order may be chance. {}", subject, p,
                     figures);
}

std::string season_text(const SeasonResult& result) {
  std::string text = format_table(date_summary(*result.visits));
  const TraitMeans& first = result.means->traits.front();
  if (!first.season) return text;
  return fmt::format("{}\n{}\n{}\n", text,
                     format_table(genotype_ranking(*result.means, first.trait, *first.season)),
                     verdict_on(first, result.means->by));
}

}  // namespace lyco
