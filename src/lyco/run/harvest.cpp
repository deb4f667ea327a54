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

std::optional<int> offset_in(const std::string& text) {
  if (text.empty()) return std::nullopt;
  // So that 9 and +5:30 will do.
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  std::string digits = text.substr(has_sign ? 1 : 0);
  if (std::min(digits.find(':'), digits.size()) == 1) digits.insert(0, "0");
  try {
    return parse_time(fmt::format("2000-01-01T00:00{}{}", has_sign ? text[0] : '+', digits))
        .utc_offset_s;
  } catch (const Error&) {
    throw UsageError("--utc-offset {}: write it as +09:00 or -05:00", text);
  }
}

void note_unused_lines(const Pickings& pickings, const std::vector<Flow>& flows,
                       Progress& progress) {
  std::ptrdiff_t unused = 0;
  for (const auto& [plot, of_plot] : pickings) {
    unused += std::ranges::count_if(of_plot, [](const Picking& one) { return one.kg != 0.0; });
  }
  for (const Flow& flow : flows) unused -= flow.pickings;
  if (unused == 0) return;
  progress.note(fmt::format(
      "Not used, for want of a weight or of a survey shortly before and after: {} of the sheet.",
      counted(unused, "line")));
}

std::vector<std::string> doubts_about(const Pickings& pickings, const Flows& flows) {
  std::vector<std::string> doubts;
  if (const auto plots = plots_left_out(pickings, flows.all); !plots.empty()) {
    doubts.push_back(fmt::format("Nothing could be compared for {}: {}.",
                                 counted(plots.size(), "plot"), list_some(plots)));
  }
  if (!flows.repeated.empty()) {
    doubts.push_back(fmt::format(
        "Surveyed twice on one date with no picking in between, and not added up: {}. If these are "
        "two houses, give the layouts and the sheet a column house.",
        list_some(flows.repeated)));
  }
  if (flows.zone_assumed) {
    doubts.emplace_back(
        "Some times are in UTC, and far from Greenwich they would fall on the day of a picking. "
        "Give the greenhouse's --utc-offset.");
  }
  const auto unmeasured = std::ranges::count_if(flows.all, [](const Flow& flow) {
    return flow.ripening == Ripening::kAtLeast && flow.days > 0.5;
  });
  if (unmeasured > 0) {
    doubts.push_back(fmt::format(
        "For {} of the {} comparisons, only a lower bound is known of what ripened between the two "
        "surveys, so the factor may be too high. To measure it, survey twice with no harvest in "
        "between.",
        unmeasured, flows.all.size()));
  }
  return doubts;
}

std::string advice_on(const Calibration& calibration, const Flow& any_flow) {
  if (any_flow.is_loose()) {
    return fmt::format(
        "The surveys are too far apart to calibrate: the right --weight-factor is at most {:.4g}. "
        "{}",
        calibration.factor, kVisitsNeeded);
  }
  std::string advice = fmt::format(
      "To calibrate, survey with --weight-factor {:.4g} in place of any earlier factor.",
      calibration.factor);
  if (calibration.factor_error)
    advice += fmt::format(" Its standard error is {:.3f}.", *calibration.factor_error);
  if (any_flow.ripening != Ripening::kSincePicked) return advice;
  advice += " This holds if each picking took all the fruit that lyco counts as ripe.";
  if (calibration.largest_factor) {
    advice += fmt::format(" If not, the right --weight-factor is at most {:.4g}.",
                          *calibration.largest_factor);
  }
  return advice + " To check, survey on the night before a harvest and on the night after.";
}

}  // namespace

HarvestSummary compare_with_harvest(const HarvestOptions& options, Progress& progress) {
  const Timing timing{options.same_day, offset_in(options.utc_offset)};
  const Season season = read_season(options.surveys, progress);
  const Visits visits = find_visits(season);
  std::vector<std::string> doubts = surveys_left_out(season, visits);
  const bool lacks_surveys = !doubts.empty();
  for (const std::string& doubt : doubts) progress.warn(doubt);

  std::set<std::string> surveyed;
  for (const Season::Plot& plot : season.plots) surveyed.insert(plot.layout.plot);
  const Pickings pickings = read_pickings(options.sheet, surveyed, progress);
  const Flows found = find_flows(season, visits, pickings, timing);
  const std::vector<Flow>& flows = found.all;
  if (flows.empty()) {
    throw Error(
        "{}: no weighed harvest lies between two surveys that are alike and give its plot a "
        "ripe_weight_kg; "
        "the surveys run from {} to {}. {}",
        options.sheet.string(), format_date(season.lines.front().date),
        format_date(season.lines.back().date), kVisitsNeeded);
  }
  const Calibration calibration = calibrate(flows);
  const std::vector<HarvestScore> scores = scores_of(calibration);
  note_unused_lines(pickings, flows, progress);
  for (const std::string& doubt : doubts_about(pickings, found))
    progress.warn(doubts.emplace_back(doubt));

  HarvestSummary summary{printed_scores(scores), advice_on(calibration, flows.front()),
                         lacks_surveys || !plots_left_out(pickings, flows).empty()};
  if (options.out.empty()) return summary;
  OutputFolder folder(options.out, "harvest", {kFlowsName, kAgreementName, kReportName});
  write_csv(folder.staged(kFlowsName), flow_table(flows, calibration));
  write_csv(folder.staged(kAgreementName), score_table(scores));
  write_file(folder.staged(kReportName),
             render_harvest_page(calibration, scores[1], summary, doubts));
  folder.publish({{"sheet", options.sheet.string()},
                  {"surveys", season.survey_names()},
                  {"warnings", doubts},
                  {"weight_factor", calibration.factor},
                  {"weight_factor_error", calibration.factor_error}});
  return summary;
}

}  // namespace lyco
