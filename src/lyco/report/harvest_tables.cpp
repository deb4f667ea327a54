#include "lyco/report/harvest_tables.h"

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

TextTable printed_scores(const std::vector<HarvestScore>& scores) {
  Table table = score_table(scores);
  table.add("", [&](std::size_t i) {
    return fmt::format("{} ({}), {}", scores[i].of, scores[i].count, scores[i].estimate);
  });
  return as_text("Surveys against the harvest", table,
                 {{""},
                  {"bias_percent", 1, "bias %"},
                  {"error_percent", 1, "error %"},
                  {"rms_error_percent", 1, "RMS error %"},
                  {"rank_correlation", 2, "rank correlation"}});
}

Table score_table(const std::vector<HarvestScore>& scores) {
  TableOf table("scores", scores);
  table.with("of", &HarvestScore::of)
      .with("estimate", &HarvestScore::estimate)
      .with("n", &HarvestScore::count);
  for (std::size_t i = 0; const char* name : {"bias_percent", "error_percent", "rms_error_percent",
                                              "rank_correlation"})
    table.with(
        name, [place = i++](const HarvestScore& score) { return score.figures().at(place); }, 3);
  return table;
}

Table flow_table(const std::vector<Flow>& flows, const Calibration& calibration) {
  return TableOf("harvest", flows)
      .with("plot", &Flow::plot)
      .with("from", &Flow::from)
      .with("to", &Flow::to)
      .with("pickings", &Flow::pickings)
      .with("harvested_kg", &Flow::harvested_kg, 4)
      .with("ripe_before_kg", &Flow::ripe_before_kg, 4)
      .with("ripe_after_kg", &Flow::ripe_after_kg, 4)
      .with("ripened_kg", &Flow::ripened_kg, 4)
      .with("went_kg", &Flow::went_kg, 4)
      .add(
          "surveyed_kg", [&](std::size_t i) { return calibration.of_flow[i].surveyed_kg; }, 4)
      .add(
          "held_out_kg", [&](std::size_t i) { return calibration.of_flow[i].held_out_kg; }, 4)
      .add("ripening", [&](std::size_t i) {
        constexpr std::array kNames{"measured", "since picked", "at least"};
        return kNames.at(static_cast<std::size_t>(flows[i].ripening));
      });
}

}  // namespace lyco
