#include "lyco/train/training_page.h"

#include <fmt/format.h>

#include "lyco/core/text.h"
#include "lyco/report/page.h"

namespace lyco {
namespace {

struct Column {
  const char* name;
  std::optional<double> Metrics::* figure;
};

constexpr auto kColumns = std::to_array<Column>({{"AP", &Metrics::ap},
                                                 {"AP50", &Metrics::ap50},
                                                 {"AP by class", &Metrics::class_ap},
                                                 {"near-fruit F1", &Metrics::near_f1},
                                                 {"F1", &Metrics::f1}});

Chart loss_chart(const History& history) {
  Chart chart{.title = "Training losses (lower is better)", .x_label = "step", .y_label = "loss"};
  for (std::size_t i = 0; i < kLossNames.size(); ++i) {
    Series& series = chart.series.emplace_back(Series{.name = std::string(kLossNames.at(i))});
    for (const History::Losses& point : history.losses) {
      series.points.emplace_back(point.step, point.mean.at(i));
    }
  }
  return chart;
}

Chart validation_chart(const History& history) {
  Chart chart{
      .title = "Figures on the validation images (1 is perfect)", .x_label = "step", .y_max = 1};
  for (const auto& [name, figure] : kColumns) {
    Series& series = chart.series.emplace_back(Series{.name = name, .dots = true});
    for (const auto& [step, figures] : history.validations) {
      if (const auto value = figures.*figure) series.points.emplace_back(step, *value);
    }
  }
  return chart;
}

TextTable validation_table(const History& history) {
  TextTable table{.title = "Validation, step by step", .header = {"step"}};
  for (const Column& column : kColumns) table.header.emplace_back(column.name);
  table.header.emplace_back("at score");
  for (const auto& [step, figures] : history.validations) {
    auto& row = table.rows.emplace_back(1, std::to_string(step));
    for (const Column& column : kColumns) row.push_back(format_figure(figures.*column.figure));
    row.push_back(format_figure(figures.min_score, 2));
  }
  return table;
}

}  // namespace

std::string training_page(const Setup& setup, const History& history,
                          const std::optional<CountCheck>& counts, bool paper_recipe,
                          const std::vector<std::string>& warnings) {
  Page page{
      .title = "Training",
      .subtitle = fmt::format("{} of {} in {}, starting from {}{}.", counted(history.step, "step"),
                              setup.start.model.architecture, format_duration(history.seconds),
                              setup.start.origin, paper_recipe ? ", with --recipe paper" : ""),
      .warnings = warnings,
      .charts = {loss_chart(history)}};
  if (setup.val) {
    const Metrics& last = history.validations.back().figures;
    page.subtitle += fmt::format(
        " The figures compare {} on {}{}.", setup.val->has_masks() ? "masks" : "boxes",
        counted(setup.val->images.size(), "validation image"),
        last.min_score == setup.start.model.min_score
            ? ""
            : ". The score threshold was tuned on the same images, so F1 is a little optimistic");
    page.headlines = {{format_figure(last.ap), "average precision (AP), as one class"},
                      {format_figure(last.near_f1), "near-fruit F1"},
                      {format_figure(last.min_score, 2), "default --min-score"}};
    page.charts.push_back(validation_chart(history));
    page.tables = {validation_table(history)};
  }
  if (counts) counts->lead(page);
  return render_page("training.html", page);
}

}  // namespace lyco
