#include "lyco/plots/harvest_tables.h"

#include <fmt/format.h>

#include "lyco/core/text.h"

namespace lyco {

std::vector<HarvestScore> scores_of(const Calibration& calibration) {
  std::vector<Estimate> plots;
  plots.reserve(calibration.of_plot.size());
  for (const auto& plot : calibration.of_plot) plots.push_back(plot.mean);
  std::vector<HarvestScore> scores;
  for (const auto& [of, estimates] :
       {std::pair{"plots", plots}, {"comparisons", calibration.of_flow}}) {
    scores.push_back({of, "as surveyed", estimates.size(), agreement_of(estimates, false)});
    scores.push_back({of, "held out", estimates.size(), agreement_of(estimates, true)});
  }
  return scores;
}

Table printed_scores(const std::vector<HarvestScore>& scores) {
  Table table{"Surveys against the harvest",
              {"", "bias %", "error %", "RMS error %", "rank correlation"}};
  for (const HarvestScore& score : scores) {
    const auto [bias, error, rms_error, correlation] = score.figures();
    table.rows.push_back({fmt::format("{} ({}), {}", score.of, score.count, score.estimate),
                          bias ? format_figure(round_to(*bias, 1), 1) : "NA",
                          format_figure(error, 1), format_figure(rms_error, 1),
                          format_figure(correlation, 2)});
  }
  return table;
}

DataTable score_table(const std::vector<HarvestScore>& scores) {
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

}  // namespace lyco
