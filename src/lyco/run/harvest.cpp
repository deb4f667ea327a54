#include "lyco/run/harvest.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/output_folder.h"
#include "lyco/io/table/csv.h"
#include "lyco/report/harvest_page.h"
#include "lyco/run/read_season.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

constexpr const char* kFlowsName = "harvest.csv";
constexpr const char* kAgreementName = "scores.csv";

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
  const std::vector<HarvestScore> scores = scores_of(calibration);
  const std::vector<std::string> doubts = doubts_about(pickings, flows);
  for (const std::string& doubt : doubts) progress.warn(doubt);

  HarvestSummary summary{printed_scores(scores), advice_on(calibration, flows.front()),
                         static_cast<int>(plots_left_out(pickings, flows).size())};
  if (options.out.empty()) return summary;
  OutputFolder folder(options.out, "harvest", {kFlowsName, kAgreementName, kReportName});
  write_csv(folder.staged(kFlowsName), flow_table(flows, calibration));
  write_csv(folder.staged(kAgreementName), score_table(scores));
  write_file(folder.staged(kReportName),
             render_harvest_page(calibration, scores[1], summary, doubts));
  folder.publish({{"sheet", options.sheet.string()},
                  {"surveys", season.surveys},
                  {"weight_factor", calibration.factor},
                  {"weight_factor_error", calibration.factor_error}});
  return summary;
}

}  // namespace lyco
