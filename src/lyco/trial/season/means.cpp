#include "lyco/trial/season/means.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

/// Lengths that differ by less are equal plots, measured with some error.
constexpr double kEqualLengths = 1.15;

using PlotSize = std::function<std::optional<double>(const Visit&)>;

/// As the visit's own layout has it, since plants die.
PlotSize plants_of(const Season& season) {
  return [&season, column = season.find("plants")](const Visit& visit) -> std::optional<double> {
    const Season::Line& line = *visit.lines.front();
    std::string text = line.text(column);
    if (text.empty()) text = season.plots[visit.plot].layout.text(column);
    const std::optional<double> plants = parse_number(text);
    if (plants >= 0.0 || text.empty() || text == "NA") return plants;
    throw Error("{}: plot {} has \"{}\" plants; give the layout's column plants a number, or none",
                season.surveys[line.survey].name, line.plot, text);
  };
}

PlotSize metres_of(const Season& season) {
  return [length = SeasonColumn(season, "length_mm")](const Visit& visit) {
    const std::optional<double> mm = length(*visit.lines.front());
    return mm ? std::optional(*mm / 1000) : std::nullopt;
  };
}

/// Whether the largest of a figure is more than `ratio` times the smallest.
bool varies(const Visits& visits, const PlotSize& figure, double ratio) {
  std::set<double> values;
  for (const Visit& visit : visits.all) {
    if (const auto value = visit.count ? figure(visit) : std::nullopt) values.insert(*value);
  }
  return !values.empty() && *values.rbegin() > ratio * *values.begin();
}

std::vector<Trait> traits_per(std::vector<Trait> traits, const PlotSize& size, const char* suffix,
                              const char* unit) {
  for (Trait& trait : traits) {
    trait = {trait.column + suffix, fmt::format("{} per {}", trait.label, unit), trait.decimals + 1,
             [whole = trait.value, size](const Visit& visit) {
               const std::optional<double> value = whole(visit);
               const double by = size(visit).value_or(0);
               return value && by > 0 ? std::optional(*value / by) : std::nullopt;
             }};
  }
  return traits;
}

std::vector<Trait> traits_of(const Season& season, const Visits& visits) {
  std::vector<Trait> totals{{"ripe_weight_kg", "Ripe kg", 2, &Visit::ripe_weight_kg},
                            {"weight_kg", "kg", 2, &Visit::weight_kg},
                            {"count", "Fruit", 1, &Visit::count},
                            {"ripe", "Ripe fruit", 1, &Visit::ripe}};
  // Early in a season nothing is ripe.
  std::ranges::stable_partition(totals,
                                [&](const Trait& trait) { return varies(visits, trait.value, 1); });
  std::vector<Trait> traits = totals;
  traits.insert(traits.end(),
                {{"unripe", "Unripe fruit", 1, &Visit::unripe},
                 {"median_diameter_mm", "Diameter, mm", 1, &Visit::median_diameter_mm},
                 {"mean_weight_g", "Fruit weight, g", 1, &Visit::mean_weight_g}});
  const auto add = [&](const std::vector<Trait>& more, bool first) {
    traits.insert(first ? traits.begin() : traits.end(), more.begin(), more.end());
  };
  if (const PlotSize metres = metres_of(season); varies(visits, metres, kEqualLengths))
    add(traits_per(totals, metres, "_per_m", "metre"), true);
  const PlotSize plants = plants_of(season);
  add(traits_per(totals, plants, "_per_plant", "plant"), varies(visits, plants, 1));
  return traits;
}

/// Blocks are numbered within their replicate, and both within their house.
std::vector<std::string> blocks_of(const Season& season) {
  const std::optional<std::size_t> replicate = season.find(kReplicateColumn);
  const std::optional<std::size_t> block = season.find("block");
  const bool has_houses = std::ranges::any_of(season.plots, &Season::Plot::house);
  std::vector<std::string> blocks;
  for (const Season::Plot& plot : season.plots) {
    std::string& name = blocks.emplace_back();
    for (const std::string& part : {has_houses ? std::to_string(plot.house + 1) : "",
                                    plot.layout.text(replicate), plot.layout.text(block)}) {
      name += name.empty() || part.empty() ? part : "/" + part;
    }
  }
  return blocks;
}

void group_plots(const Season& season, std::size_t by, TrialMeans& means) {
  std::map<std::string, int, decltype(&natural_less)> numbers(natural_less);
  for (const Season::Plot& plot : season.plots) numbers.emplace(plot.layout.text(by), -1);
  for (auto& [name, number] : numbers) {
    if (name.empty()) continue;
    number = static_cast<int>(means.genotypes.size());
    means.genotypes.push_back(name);
  }
  for (const Season::Plot& plot : season.plots)
    means.genotype_of_plot.push_back(numbers.at(plot.layout.text(by)));
}

/// Fits without blocks where those cannot be told from the genotypes, and then sets `unblocked`.
std::optional<TrialFit> fit_with_blocks(std::vector<Observation> observations, bool& unblocked) {
  std::erase_if(observations, [](const Observation& one) { return one.genotype < 0; });
  if (std::optional<TrialFit> fit = fit_trial(observations)) return fit;
  for (Observation& observation : observations) observation.block = 0;
  std::optional<TrialFit> fit = fit_trial(observations);
  unblocked = unblocked || fit;
  return fit;
}

TraitMeans means_of(const Trait& trait, const Visits& visits, const TrialMeans& trial,
                    bool& unblocked) {
  std::map<std::string, int> blocks;
  std::map<Date, std::vector<Observation>> on_date;
  std::vector<Observation> season;
  for (const Visit& visit : visits.all) {
    const std::optional<double> value = visit.stands ? trait.value(visit) : std::nullopt;
    if (!value) continue;
    const int block =
        blocks.try_emplace(trial.block_of_plot[visit.plot], blocks.size()).first->second;
    on_date[visit.date].push_back({trial.genotype_of_plot[visit.plot], static_cast<int>(visit.plot),
                                   block, visit.date.days, *value});
    if (visit.method == 0) season.push_back(on_date[visit.date].back());
  }
  TraitMeans means{.trait = trait, .season = fit_with_blocks(season, unblocked)};
  for (const auto& [date, observations] : on_date) {
    bool ignored = false;  // A few plots that were filmed again span no blocks.
    if (auto fit = fit_with_blocks(observations, ignored)) means.on_date[date] = std::move(*fit);
  }
  for (Observation& one : season) one = {one.plot, one.plot, 0, one.date, one.value};
  means.of_plots = fit_trial(season);
  return means;
}

}  // namespace

TrialMeans analyze_trial(const Season& season, const Visits& visits, std::size_t by) {
  TrialMeans means{.by = season.header[by], .block_of_plot = blocks_of(season)};
  group_plots(season, by, means);
  bool unblocked = false;
  for (const Trait& trait : traits_of(season, visits)) {
    TraitMeans of_trait = means_of(trait, visits, means, unblocked);
    if (!of_trait.on_date.empty()) means.traits.push_back(std::move(of_trait));
  }
  if (means.traits.empty())
    throw Error("no plot with a {} has a count in any of the surveys; see their reports", means.by);
  std::ranges::stable_partition(means.traits,
                                [](const TraitMeans& one) { return one.season.has_value(); });

  const auto is_by = [&](const char* column) { return season.find(column) == by; };
  if (unblocked && std::ranges::none_of(
                       std::array{"plot", "row", "block", kReplicateColumn, kHouseColumn}, is_by)) {
    means.warnings.push_back(fmt::format(
        "Some blocks or houses have no {} in common, so the means are not adjusted for them.",
        means.by));
  }
  if (!means.traits.front().season) {
    means.warnings.push_back(fmt::format(
        "Some dates have no {} in common, so there are no means for the season. Give the surveys "
        "of one round the same --date.",
        means.by));
  }
  return means;
}

}  // namespace lyco
