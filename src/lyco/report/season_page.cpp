#include "lyco/report/season_page.h"

#include <algorithm>

#include "lyco/core/text.h"
#include "lyco/report/page.h"

// The data that pages/season.js unpacks.

namespace lyco {
namespace {

/// A plot that was last surveyed longer before the season's end has missed the last round.
constexpr int kRoundDays = 3;
constexpr int kPageDecimals = 5;

/// For each genotype: its mean and margin in the season, and its curve.
Json genotype_figures(const TraitMeans& of_trait, const SeasonResult& result) {
  Json list(result.means->genotypes.size(),
            {{"mean", nullptr}, {"margin", nullptr}, {"points", Json::array()}});
  for (const auto& [genotype, of] : of_trait.season.value_or(TrialFit()).means) {
    list[genotype]["mean"] = round_to(of.mean, kPageDecimals);
    if (of.margin) list[genotype]["margin"] = round_to(*of.margin, kPageDecimals);
  }
  for (const auto& [date, fit] : of_trait.on_date) {
    if (result.visits->method_on.at(date) != 0) continue;
    for (const auto& [genotype, of] : fit.means)
      list[genotype]["points"].push_back({date.days, round_to(of.mean, kPageDecimals), of.plots});
  }
  return list;
}

Json trait_data(const TraitMeans& of_trait, const SeasonResult& result) {
  Json plots(result.season->plots.size(), nullptr);
  for (const auto& [plot, of] : of_trait.of_plots.value_or(TrialFit()).means)
    plots[plot] = round_to(of.mean, kPageDecimals);
  return {{"label", of_trait.trait.label},
          {"decimals", of_trait.trait.decimals},
          {"verdict", verdict_on(of_trait, result.means->by)},
          {"lsd", of_trait.season ? of_trait.season->lsd : std::nullopt},
          {"groups", genotype_figures(of_trait, result)},
          {"plots", plots}};
}

Json genotype_data(const SeasonResult& result) {
  const TrialMeans& means = *result.means;
  std::vector<SizeCounts> sizes(means.genotypes.size());
  for (const Visit& visit : result.visits->all) {
    const int genotype = means.genotype_of_plot[visit.plot];
    if (!visit.stands || !visit.count || visit.method != 0 || genotype < 0) continue;
    SizeCounts& sum = sizes[genotype];
    for (const Season::Line* line : visit.lines)
      std::ranges::transform(sum, line->sizes, sum.begin(), std::plus());
  }
  Json list = Json::array();
  for (int i = 0; const std::string& name : means.genotypes) {
    list.push_back({{"name", name},
                    {"plots", std::ranges::count(means.genotype_of_plot, i)},
                    {"sizes", sizes[i]}});
    ++i;
  }
  return list;
}

/// Why a plot should be filmed again, by its last visit; empty if it need not be.
std::string reason_to_repeat(const Visit& last, const Visits& visits) {
  if (visits.all.back().date.days - last.date.days > kRoundDays)
    return "not surveyed since " + format_date(last.date);
  if (last.problem.empty() && last.method != 0) return "has " + visits.methods[last.method];
  return last.problem;
}

Json plot_data(const SeasonResult& result) {
  const Season& season = *result.season;
  const std::optional<std::size_t> row = season.find("layout_row|row");
  Json list = Json::array();
  for (std::size_t i = 0; const Season::Plot& plot : season.plots) {
    list.push_back({{"name", plot.layout.plot},
                    {"row", plot.layout.text(row)},
                    {"house", plot.house},
                    {"block", result.means->block_of_plot[i]},
                    {"group", result.means->genotype_of_plot[i]}});
    ++i;
  }
  for (const Visit& visit : result.visits->all) {
    if (visit.stands) list[visit.plot]["problem"] = reason_to_repeat(visit, *result.visits);
  }
  return list;
}

}  // namespace

std::string render_season_page(const SeasonResult& result,
                               const std::vector<std::string>& warnings) {
  const TrialMeans& means = *result.means;
  const Visits& visits = *result.visits;
  Page page{
      .title = "Season",
      .subtitle = fmt::format(
          "{} on {}, from {} to {}. Counts and weights are of the fruit that were seen on the "
          "plants, and not of the harvest.",
          counted(result.season->plots.size(), "plot"), counted(visits.method_on.size(), "date"),
          format_date(visits.all.front().date), format_date(visits.all.back().date)),
      .warnings = warnings};
  if (visits.weight_factor != 1)
    page.subtitle += fmt::format(" Weights are multiplied by {}.", visits.weight_factor);
  Json data{{"by", means.by},
            {"sizeBin", kSizeBinMm},
            {"groups", genotype_data(result)},
            {"plots", plot_data(result)}};
  for (const TraitMeans& of_trait : means.traits)
    data["traits"].push_back(trait_data(of_trait, result));
  return render_page("season.html", page, {{"by", means.by}, {"data", to_text(data)}});
}

}  // namespace lyco
