#include "lyco/report/harvest_page.h"

#include <algorithm>

#include "lyco/core/text.h"
#include "lyco/report/page.h"

namespace lyco {
namespace {

Chart scatter(const std::string& title, const Calibration& calibration, bool held_out) {
  Series plots{.line = false, .dots = true};
  double largest = 0;
  for (const auto& plot : calibration.of_plot) {
    const std::optional<double> kg = held_out ? plot.mean.held_out_kg : plot.mean.surveyed_kg;
    if (kg) plots.points.emplace_back(plot.mean.harvested_kg, std::max(*kg, 0.0));
    largest = std::max({largest, plot.mean.harvested_kg, plot.mean.surveyed_kg,
                        plot.mean.held_out_kg.value_or(0)});
  }
  return {.title = title,
          .x_label = "harvested from a plot, mean kg",
          .y_label = "from the surveys, mean kg",
          .series = {plots, {.name = "equal", .points = {{0, 0}, {largest, largest}}}}};
}

}  // namespace

std::string render_harvest_page(const Calibration& calibration, const HarvestScore& held_out,
                                const HarvestSummary& summary,
                                const std::vector<std::string>& doubts) {
  const auto [bias, error, rms_error, correlation] = held_out.figures();
  const Page page{.title = "Surveys and harvest",
                  .subtitle =
                      "Harvested kilograms against the ripe fruit that went between two surveys. A "
                      "plot that is held out is calibrated on all the others.",
                  .headlines = {{format_figure(calibration.factor), "weight factor"},
                                {format_figure(error, 1), "% error of a held-out plot"},
                                {format_figure(correlation, 2), "rank correlation"},
                                {std::to_string(held_out.count), "plots"}},
                  .warnings = doubts,
                  .charts = {scatter("As surveyed", calibration, false),
                             scatter("Calibrated, held out", calibration, true)},
                  .tables = {summary.scores}};
  Json plots;
  for (const auto& [name, flows, mean] : calibration.of_plot) {
    plots.push_back({{"name", name},
                     {"comparisons", flows},
                     {"harvested", mean.harvested_kg},
                     {"surveyed", mean.surveyed_kg},
                     {"heldOut", mean.held_out_kg}});
  }
  return render_page("harvest.html", page, {{"advice", summary.advice}, {"data", to_text(plots)}});
}

}  // namespace lyco
