#include "lyco/plots/harvest.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/formats/output_folder.h"
#include "lyco/plots/calibration.h"
#include "lyco/plots/names.h"
#include "lyco/report/page.h"

namespace lyco {
namespace {

constexpr const char* kFlowsName = "harvest.csv";
constexpr const char* kScoresName = "scores.csv";

struct Score {
  const char* of;
  const char* estimate;
  std::size_t count;
  std::optional<Agreement> agreement;

  /// Bias, error and RMS error in percent, and the rank correlation.
  std::array<std::optional<double>, 4> figures() const {
    if (!agreement) return {};
    return {100 * agreement->bias, 100 * agreement->error, 100 * agreement->rms_error,
            agreement->rank_correlation};
  }
};

std::vector<Score> scores_of(const Calibration& calibration) {
  std::vector<Estimate> plots;
  plots.reserve(calibration.of_plot.size());
  for (const auto& plot : calibration.of_plot) plots.push_back(plot.mean);
  std::vector<Score> scores;
  for (const auto& [of, estimates] :
       {std::pair{"plots", plots}, {"comparisons", calibration.of_flow}}) {
    scores.push_back({of, "as surveyed", estimates.size(), agreement_of(estimates, false)});
    scores.push_back({of, "held out", estimates.size(), agreement_of(estimates, true)});
  }
  return scores;
}

Table printed_scores(const std::vector<Score>& scores) {
  Table table{"Surveys against the harvest",
              {"", "bias %", "error %", "RMS error %", "rank correlation"}};
  for (const Score& score : scores) {
    const auto [bias, error, rms_error, correlation] = score.figures();
    table.rows.push_back({fmt::format("{} ({}), {}", score.of, score.count, score.estimate),
                          bias ? format_figure(round_to(*bias, 1), 1) : "NA",
                          format_figure(error, 1), format_figure(rms_error, 1),
                          format_figure(correlation, 2)});
  }
  return table;
}

DataTable score_table(const std::vector<Score>& scores) {
  return {"scores",
          {"of", "estimate", "n", "bias_percent", "error_percent", "rms_error_percent",
           "rank_correlation"},
          scores.size(),
          [&](std::size_t i) {
            std::vector<Value> line{scores[i].of, scores[i].estimate, rounded(scores[i].count)};
            for (const auto& figure : scores[i].figures()) line.push_back(rounded(figure, 3));
            return line;
          }};
}

DataTable flow_table(const std::vector<Flow>& flows, const Calibration& calibration) {
  return {"harvest",
          {"plot", "from", "to", "pickings", "harvested_kg", "ripe_before_kg", "ripe_after_kg",
           "ripened_kg", "went_kg", "surveyed_kg", "held_out_kg"},
          flows.size(),
          [&](std::size_t i) {
            const Flow& flow = flows[i];
            const Estimate& estimate = calibration.of_flow[i];
            std::vector<Value> line{flow.plot, flow.from, flow.to, rounded(flow.pickings)};
            for (const double kg : {flow.harvested_kg, flow.ripe_before_kg, flow.ripe_after_kg,
                                    flow.ripened_kg, flow.went_kg(), estimate.surveyed_kg}) {
              line.push_back(rounded(kg, 4));
            }
            line.push_back(rounded(estimate.held_out_kg, 4));
            return line;
          }};
}

std::set<std::string> plots_left_out(const Pickings& pickings, const std::vector<Flow>& flows) {
  std::set<std::string> plots;
  for (const auto& [plot, of_plot] : pickings) {
    if (std::ranges::any_of(of_plot, [](const Picking& one) { return one.kg != 0.0; }))
      plots.insert(plot);
  }
  for (const Flow& flow : flows) plots.erase(flow.plot);
  return plots;
}

std::vector<std::string> doubts_about(const Pickings& pickings, const std::vector<Flow>& flows) {
  std::vector<std::string> doubts;
  std::ptrdiff_t unused = 0;
  for (const auto& [plot, of_plot] : pickings) {
    unused += std::ranges::count_if(of_plot, [](const Picking& one) { return one.kg != 0.0; });
  }
  for (const Flow& flow : flows) unused -= flow.pickings;
  if (unused > 0) {
    doubts.push_back(fmt::format(
        "Left out, for want of a weight or of a survey shortly before and after: {} of the sheet.",
        counted(unused, "line")));
  }
  if (const auto plots = plots_left_out(pickings, flows); !plots.empty()) {
    doubts.push_back(fmt::format("Nothing could be compared for {}: {}.",
                                 counted(plots.size(), "plot"), list_some(plots)));
  }
  const auto unmeasured = std::ranges::count_if(
      flows, [](const Flow& flow) { return !flow.ripening_measured && flow.days > 0.5; });
  if (unmeasured > 0) {
    doubts.push_back(fmt::format(
        "For {} of the {} comparisons, only a lower bound is known of what ripened between the two "
        "surveys, so the factor may be too high. To measure it, survey twice with no harvest in "
        "between.",
        unmeasured, flows.size()));
  }
  return doubts;
}

std::string advice_on(const Calibration& calibration, const Flow& any_flow) {
  if (any_flow.is_loose()) {
    return fmt::format(
        "The surveys are too far apart to calibrate: the right --weight-factor is at most {:.4g}. "
        "Survey on the night before a harvest and on the night after.",
        calibration.factor);
  }
  return fmt::format(
      "To calibrate, survey with --weight-factor {:.4g} in place of any earlier factor. Its "
      "standard error is {}.",
      calibration.factor, format_figure(calibration.factor_error));
}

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

std::string render_harvest_page(const Calibration& calibration, const Score& held_out,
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

}  // namespace

HarvestSummary compare_with_harvest(const HarvestOptions& options, Progress& progress) {
  const Season season = read_season(options.surveys, progress);
  std::set<std::string> surveyed;
  for (const Season::Line& line : season.lines) surveyed.insert(line.plot);
  const Pickings pickings = read_pickings(options.sheet, surveyed, progress);
  const std::vector<Flow> flows = find_flows(season, pickings, options.same_day);
  if (flows.empty()) {
    throw Error(
        "{}: no weighed harvest lies between two surveys that give its plot a ripe_weight_kg; the "
        "surveys run from {} to {}",
        options.sheet.string(), format_date(season.lines.front().date),
        format_date(season.lines.back().date));
  }
  const Calibration calibration = calibrate(flows);
  const std::vector<Score> scores = scores_of(calibration);
  const std::vector<std::string> doubts = doubts_about(pickings, flows);
  for (const std::string& doubt : doubts) progress.warn(doubt);

  HarvestSummary summary{printed_scores(scores), advice_on(calibration, flows.front()),
                         static_cast<int>(plots_left_out(pickings, flows).size())};
  if (options.out.empty()) return summary;
  OutputFolder folder(options.out, "harvest", {kFlowsName, kScoresName, kReportName});
  write_csv(folder.staged(kFlowsName), flow_table(flows, calibration));
  write_csv(folder.staged(kScoresName), score_table(scores));
  write_file(folder.staged(kReportName),
             render_harvest_page(calibration, scores[1], summary, doubts));
  folder.publish({{"sheet", options.sheet.string()},
                  {"surveys", season.surveys},
                  {"weight_factor", calibration.factor},
                  {"weight_factor_error", calibration.factor_error}});
  return summary;
}

}  // namespace lyco
