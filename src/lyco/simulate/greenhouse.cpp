#include "lyco/simulate/greenhouse.h"

#include <algorithm>
#include <span>

#include "lyco/core/error.h"
#include "lyco/simulate/plant.h"
#include "lyco/simulate/tags.h"

namespace lyco::sim {
namespace {

constexpr double kPlantSpacingMm = 310;

/// The genotypes are the same with every seed, as in one trial.
std::vector<TruePlot> lay_out_plots(const GreenhouseOptions& options) {
  std::vector<Genotype> genotypes{{"Round", 62, 0.92, 5.5, 1400},
                                  {"Beef", 76, 0.82, 4, 1200},
                                  {"Plum", 52, 1.2, 6, 1350},
                                  {"Cocktail", 44, 0.95, 8, 1650},
                                  {"Early", 58, 0.9, 5, 1850}};
  const int per_row = std::max(cvRound(options.length_m / options.plot_length_m), 1);
  const auto edge = [&](int i) { return std::round(options.length_m * 1000 * i / per_row); };
  Random random{options.seed};
  std::vector<TruePlot> plots;
  for (int row = 1; row <= options.rows; ++row) {
    for (int i = 0; i < per_row; ++i) {
      const std::size_t in_block = plots.size() % genotypes.size();
      if (in_block == 0) random.shuffle(genotypes);
      plots.push_back({fmt::format("P{}", plots.size() + 1), row, edge(i), edge(i + 1),
                       genotypes[in_block], static_cast<int>(plots.size() / genotypes.size()) + 1});
    }
  }
  return plots;
}

void grow_face(Greenhouse& greenhouse, int row, Side side) {
  if (greenhouse.options.single_row && side == Side::kLeft) {
    greenhouse.faces.emplace_back();
    return;
  }
  const double length_mm = greenhouse.options.length_m * 1000;
  const auto plots = std::ranges::equal_range(greenhouse.plots, row, {}, &TruePlot::row);
  const auto plot_at = [&](double x_mm) {
    return std::ranges::upper_bound(plots.begin(), plots.end() - 1, x_mm, {}, &TruePlot::end_mm);
  };
  Random random{greenhouse.options.seed, static_cast<std::uint64_t>(row),
                static_cast<std::uint64_t>(side)};
  const std::size_t first = greenhouse.fruit.size();
  Grower grower(side, greenhouse.options, random, greenhouse.fruit);
  grower.lay_gutter();
  const int plants = std::max(cvRound(length_mm / kPlantSpacingMm), 1);
  for (int plant = 0; plant < plants; ++plant) {
    const double x_mm = length_mm * (plant + 0.5) / plants + random.normal(35);
    grower.grow_plant(x_mm, plot_at(x_mm)->genotype);
  }
  for (TrueFruit& fruit : std::span(greenhouse.fruit).subspan(first)) {
    fruit.row = row;
    fruit.plot = static_cast<int>(plot_at(fruit.centre_mm.x) - greenhouse.plots.begin());
  }
  std::ranges::stable_sort(greenhouse.faces.emplace_back(grower.take_parts()), {},
                           [](const Part& part) { return part.origin_mm[0]; });
}

}  // namespace

Greenhouse grow_greenhouse(const GreenhouseOptions& options) {
  if (options.rows * options.length_m > kMaxGreenhouseM) {
    throw UsageError("{} rows of {} m are more than the limit of {} m; make fewer or shorter ones",
                     options.rows, options.length_m, kMaxGreenhouseM);
  }
  Greenhouse greenhouse{options, lay_out_plots(options)};
  for (int row = 1; row <= options.rows; ++row) {
    for (const Side side : {Side::kRight, Side::kLeft}) grow_face(greenhouse, row, side);
  }
  greenhouse.sheets.resize(greenhouse.faces.size());
  if (options.markers) hang_markers(greenhouse);
  return greenhouse;
}

}  // namespace lyco::sim
