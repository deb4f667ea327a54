#include "lyco/trial/harvest/flows.h"

#include <algorithm>
#include <functional>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"

namespace lyco {
namespace {

/// Nobody picks before or after these times of day.
constexpr double kEarliestPickingS = 5 * 3600;
constexpr double kLatestPickingS = 19 * 3600;
/// Ripening is taken to go on as it did within so many days.
constexpr int kRipeningWindowDays = 14;
/// Over a shorter time, ripening is lost in the error of the weights.
constexpr double kShortestRipeningDays = 0.5;

/// One plot in one survey, without that survey's factor.
struct Stock {
  Date date;
  Time time;
  double coverage;
  double ripe_kg;
  double unripe_kg;
  double factor;

  double day() const { return time.date.days + time.day_s.value_or(0) / kSecondsPerDay; }
};

/// The time between two stocks.
struct Span {
  Flow flow;
  double unripe_before_kg;
  double unripe_after_kg;
  bool weighed = true;

  bool is_quiet() const { return weighed && flow.harvested_kg == 0; }
};

std::map<std::string, std::vector<Stock>> stocks_of(const Season& season) {
  const SeasonColumn coverage(season, "coverage");
  const SeasonColumn weight(season, "weight_kg");
  const SeasonColumn ripe_weight(season, "ripe_weight_kg");
  const SeasonColumn weight_factor(season, "weight_factor");
  std::map<std::string, std::vector<Stock>> plots;
  for (const Season::Line& line : season.lines) {
    const std::optional<double> ripe = ripe_weight(line);
    const double factor = weight_factor(line).value_or(1);
    if (factor <= 0) {
      throw Error("plot {} on {}: its weight_factor is {}, but must be above 0", line.plot,
                  format_date(line.date), factor);
    }
    if (!ripe) continue;
    plots[line.plot].push_back({line.date, line.time.value_or(Time{line.date}),
                                coverage(line).value_or(0), *ripe / factor,
                                (weight(line).value_or(*ripe) - *ripe) / factor, factor});
  }
  // Of surveys that cannot be told apart in time, the one with the best coverage stands.
  for (auto& [plot, stocks] : plots) {
    std::ranges::stable_sort(stocks, {},
                             [](const Stock& one) { return std::pair(one.day(), -one.coverage); });
    stocks.erase(std::ranges::unique(stocks, {}, &Stock::day).begin(), stocks.end());
  }
  return plots;
}

bool comes_before(const Picking& picking, const Stock& stock, std::optional<SameDay> same_day) {
  const Time& survey = stock.time;
  if (picking.time.date != survey.date) return picking.time.date < survey.date;
  if (survey.day_s) {
    // A spreadsheet writes a bare date as its midnight.
    if (picking.time.day_s > 0.0) return picking.time.day_s < survey.day_s;
    if (*survey.day_s < kEarliestPickingS) return false;
    if (*survey.day_s >= kLatestPickingS) return true;
  }
  if (same_day) return *same_day == SameDay::kBefore;
  throw Error(
      "{}: this plot was picked and surveyed on {}, and it is not known which came first; add "
      "--same-day before if picking came first, and else --same-day after",
      picking.place, format_date(survey.date));
}

std::vector<Span> spans_of(const std::string& plot, const std::vector<Stock>& stocks,
                           const std::vector<Picking>& pickings, std::optional<SameDay> same_day) {
  std::vector<Span> spans;
  for (std::size_t i = 1; i < stocks.size(); ++i) {
    const Stock& before = stocks[i - 1];
    const Stock& after = stocks[i];
    spans.push_back({{.plot = plot,
                      .from = before.date,
                      .to = after.date,
                      .days = after.day() - before.day(),
                      .ripe_before_kg = before.ripe_kg,
                      .ripe_after_kg = after.ripe_kg,
                      .survey_factor = before.factor},
                     before.unripe_kg,
                     after.unripe_kg});
  }
  std::size_t next = 0;  // The first stock after the picking.
  for (const Picking& picking : pickings) {
    if (picking.kg == 0.0) continue;
    while (next < stocks.size() && !comes_before(picking, stocks[next], same_day)) ++next;
    if (next == 0 || next == stocks.size()) continue;
    Span& span = spans[next - 1];
    ++span.flow.pickings;
    span.flow.harvested_kg += picking.kg.value_or(0);
    span.weighed = span.weighed && picking.kg;
  }
  return spans;
}

/// How fast the plot's ripe weight grew while nothing was picked, in the weeks around `spans[at]`.
/// The median is not misled by a harvest that the sheet lacks.
std::optional<double> ripening_kg_a_day(const std::vector<Span>& spans, std::size_t at) {
  const Flow& flow = spans[at].flow;
  const auto first = std::ranges::lower_bound(spans, flow.from.days - kRipeningWindowDays, {},
                                              [](const Span& span) { return span.flow.to.days; });
  std::vector<double> rates;
  for (auto span = first;
       span != spans.end() && span->flow.from.days <= flow.to.days + kRipeningWindowDays; ++span) {
    const Flow& other = span->flow;
    if (!span->is_quiet() || other.days < kShortestRipeningDays) continue;
    rates.push_back((other.ripe_after_kg - other.ripe_before_kg) / other.days);
  }
  return median(rates);
}

/// Unripe weight that is gone has ripened, and more has if fruit grew meanwhile. One plot's loss is
/// mostly error, so the share is that of all plots between the same two dates.
void bound_ripening(std::vector<Span>& spans) {
  std::map<std::pair<Date, Date>, std::pair<double, double>> unripe_kg;
  for (const Span& span : spans) {
    auto& [before, after] = unripe_kg[{span.flow.from, span.flow.to}];
    before += span.unripe_before_kg;
    after += span.unripe_after_kg;
  }
  for (Span& span : spans) {
    const auto& [before, after] = unripe_kg.at({span.flow.from, span.flow.to});
    if (span.flow.ripening_measured || before <= std::max(after, 0.0)) continue;
    span.flow.ripened_kg = span.unripe_before_kg * (1 - after / before);
  }
}

}  // namespace

std::vector<Flow> find_flows(const Season& season, const Pickings& pickings,
                             std::optional<SameDay> same_day) {
  std::vector<Span> picked;
  for (const auto& [plot, stocks] : stocks_of(season)) {
    if (!pickings.contains(plot) || stocks.size() < 2) continue;
    const std::vector<Span> spans = spans_of(plot, stocks, pickings.at(plot), same_day);
    for (std::size_t i = 0; i < spans.size(); ++i) {
      if (!spans[i].weighed || spans[i].is_quiet()) continue;
      Flow& flow = picked.emplace_back(spans[i]).flow;
      const std::optional<double> rate = ripening_kg_a_day(spans, i);
      flow.ripening_measured = rate.has_value();
      flow.ripened_kg = std::max(rate.value_or(0), 0.0) * flow.days;
    }
  }
  bound_ripening(picked);
  std::vector<Flow> flows;
  flows.reserve(picked.size());
  for (const Span& span : picked) flows.push_back(span.flow);
  if (!std::ranges::all_of(flows, &Flow::is_loose))
    std::erase_if(flows, std::mem_fn(&Flow::is_loose));
  return flows;
}

}  // namespace lyco
