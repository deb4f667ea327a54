#include "lyco/trial/harvest/flows.h"

#include <algorithm>
#include <ranges>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"
#include "lyco/trial/harvest/local_time.h"

namespace lyco {
namespace {

/// Nobody picks before or after these times of day.
constexpr double kEarliestPickingS = 5 * 3600;
constexpr double kLatestPickingS = 19 * 3600;
/// Ripening is taken to go on as it did within so many days.
constexpr int kRipeningWindowDays = 14;
/// Over a shorter time, ripening is lost in the error of the weights.
constexpr double kShortestRipeningDays = 0.5;
/// Between surveys no farther apart, little ripens beside what is picked.
constexpr double kCloseSurveysDays = 2.5;
/// Sooner after a picking, the ripe fruit are more those that it left than those that ripened.
constexpr double kRegrowthDays = 2;

/// A time of day that is not known is noon.
double day_of(Time time) {
  time.day_s = time.day_s.value_or(kSecondsPerDay / 2);
  return time.unix_s() / kSecondsPerDay;
}

/// One plot in one visit, without the survey's factor.
struct Stock {
  const Visit* visit;
  Time time;
  double ripe_kg;
  double unripe_kg;
  double factor;
  std::optional<double> picked_day;  ///< Of the plot's last picking before it.

  double day() const { return day_of(time); }
};

/// The time between two stocks.
struct Span {
  Flow flow;
  const Stock* before;
  const Stock* after;
  bool usable = true;

  bool is_quiet() const { return usable && flow.pickings == 0; }
};

std::map<std::string, std::vector<Stock>> stocks_of(const Season& season, const Visits& visits,
                                                    const LocalTime& local) {
  const SeasonColumn weight_factor(season, "weight_factor");
  std::map<std::string, std::vector<Stock>> plots;
  for (const Visit& visit : visits.all) {
    if (!visit.ripe_weight_kg || visit.method != 0) continue;
    const Season::Line& line = *visit.lines.front();
    const double ripe_kg = *visit.ripe_weight_kg;
    plots[line.plot].push_back(
        {&visit, local(line.time.value_or(Time{line.date})), ripe_kg / visits.weight_factor,
         (visit.weight_kg.value_or(ripe_kg) - ripe_kg) / visits.weight_factor,
         weight_factor(line).value_or(1)});
  }
  for (std::vector<Stock>& stocks : std::views::values(plots)) {
    std::ranges::stable_sort(
        stocks, {}, [](const Stock& one) { return std::pair(one.day(), !one.visit->stands); });
  }
  return plots;
}

/// Says whether a picking came before a survey.
struct PickingOrder {
  const LocalTime* local;
  std::optional<SameDay> same_day;
  bool zone_assumed = false;

  bool comes_before(const Picking& picking, const Time& picked, const Time& survey) {
    // A spreadsheet writes a bare date as its midnight.
    const bool timed = picked.day_s > 0.0 && survey.day_s;
    if (timed && picked.utc_offset_s.has_value() == survey.utc_offset_s.has_value())
      return picked.unix_s() < survey.unix_s();
    const bool on_one_clock = local->is_known() || (!survey.utc_offset_s && !picked.utc_offset_s);
    if (picked.date != survey.date) {
      // Clocks are up to half a day from UTC, and picking lasts 7 hours each side of noon.
      constexpr double kSureDays = (12 + 7) / 24.0;
      if (!on_one_clock && std::abs(day_of(picked) - day_of(survey)) < kSureDays)
        zone_assumed = true;
      return picked.date < survey.date;
    }
    if (on_one_clock && survey.day_s) {
      if (*survey.day_s < kEarliestPickingS) return false;
      if (*survey.day_s >= kLatestPickingS) return true;
    }
    if (same_day) return *same_day == SameDay::kBefore;
    throw Error(
        "{}: this plot was picked and surveyed on {}, and it is not known which came first; {}add "
        "--same-day before if picking came first, and else --same-day after",
        picking.place, format_date(survey.date),
        on_one_clock ? "" : "one is timed in UTC, so give the greenhouse's --utc-offset, or ");
  }
};

std::vector<Span> spans_between(const std::string& plot, const std::vector<Stock>& stocks) {
  std::vector<Span> spans;
  for (std::size_t i = 1; i < stocks.size(); ++i) {
    const Stock& before = stocks[i - 1];
    const Stock& after = stocks[i];
    const auto& sides = before.visit->sides;
    spans.push_back({{.plot = plot,
                      .from = before.visit->date,
                      .to = after.visit->date,
                      .days = after.day() - before.day(),
                      .ripe_before_kg = before.ripe_kg,
                      .ripe_after_kg = after.ripe_kg,
                      .survey_factor = before.factor},
                     &before,
                     &after,
                     sides.empty() || after.visit->sides.empty() || sides == after.visit->sides});
  }
  return spans;
}

/// One without a time of day is taken to be next to a survey of the same day.
double day_between(const Time& picked, const Stock* before, const Stock& after) {
  double day = day_of(picked);
  for (const Stock* stock : {&after, before}) {
    if (stock != nullptr && picked.day_s.value_or(0) == 0 && picked.date == stock->time.date)
      day = stock->day();
  }
  return std::min(before != nullptr ? std::max(day, before->day()) : day, after.day());
}

void add_pickings(const std::vector<Picking>& pickings, PickingOrder& order,
                  std::vector<Stock>& stocks, std::vector<Span>& spans) {
  for (const Picking& picking : pickings) {
    if (picking.kg == 0.0) continue;
    const Time picked = (*order.local)(picking.time);
    const auto next = std::ranges::find_if(stocks, [&](const Stock& stock) {
      return order.comes_before(picking, picked, stock.time);
    });
    if (next == stocks.end()) continue;
    const Stock* before = next == stocks.begin() ? nullptr : &*std::prev(next);
    next->picked_day =
        std::max(next->picked_day, std::optional(day_between(picked, before, *next)));
    if (before == nullptr) continue;
    Span& span = spans[before - stocks.data()];
    ++span.flow.pickings;
    span.flow.harvested_kg += picking.kg.value_or(0);
    span.usable = span.usable && picking.kg;
  }
  for (std::size_t i = 1; i < stocks.size(); ++i)
    stocks[i].picked_day = std::max(stocks[i].picked_day, stocks[i - 1].picked_day);
}

/// How fast the plot's ripe weight grew while nothing was picked, in the weeks around `flow`. The
/// median is not misled by a harvest that the sheet lacks. The weeks before the first picking and
/// after the last do not count, since less ripens in them.
std::optional<double> measured_kg_a_day(const std::vector<Span>& spans, const Flow& flow) {
  std::vector<double> rates;
  for (const Span& span : spans) {
    const Flow& other = span.flow;
    const std::optional<double> picked = span.before->picked_day;
    const bool in_season = picked && picked != spans.back().after->picked_day;
    const int apart = std::max(other.from.days - flow.to.days, flow.from.days - other.to.days);
    if (span.is_quiet() && apart <= kRipeningWindowDays && other.days >= kShortestRipeningDays &&
        (in_season || other.days <= kCloseSurveysDays || flow.days <= kCloseSurveysDays)) {
      rates.push_back((other.ripe_after_kg - other.ripe_before_kg) / other.days);
    }
  }
  return median(rates);
}

/// If a picking leaves nothing ripe, what hangs ripe some days later has ripened since.
std::optional<double> regrown_kg_a_day(const Span& span) {
  double kg = 0;
  double days = 0;
  for (const Stock* stock : {span.before, span.after}) {
    const double since = stock->day() - stock->picked_day.value_or(stock->day());
    if (since < kRegrowthDays) continue;
    kg += stock->ripe_kg;
    days += since;
  }
  return days > 0 ? std::optional(kg / days) : std::nullopt;
}

void estimate_ripening(Span& span, const std::vector<Span>& of_plot) {
  Flow& flow = span.flow;
  if (const std::optional<double> rate = measured_kg_a_day(of_plot, flow)) {
    flow.ripening = Ripening::kMeasured;
    flow.ripened_kg = std::max(*rate, 0.0) * flow.days;
  } else if (const auto regrown = flow.is_loose() ? regrown_kg_a_day(span) : std::nullopt) {
    const double until_picked = span.after->picked_day.value_or(0) - span.before->day();
    flow.ripening = Ripening::kSincePicked;
    flow.ripened_kg = *regrown * until_picked + flow.ripe_after_kg;
  }
}

/// Unripe weight that is gone has ripened, and more has if fruit grew meanwhile. One plot's loss is
/// mostly error, so the share is that of all plots between the same two dates.
void bound_ripening(std::vector<Span>& spans) {
  std::map<std::pair<Date, Date>, std::pair<double, double>> unripe_kg;
  for (const Span& span : spans) {
    auto& [before, after] = unripe_kg[{span.flow.from, span.flow.to}];
    before += span.before->unripe_kg;
    after += span.after->unripe_kg;
  }
  for (Span& span : spans) {
    Flow& flow = span.flow;
    const auto& [before, after] = unripe_kg.at({flow.from, flow.to});
    if (before > std::max(after, 0.0))
      flow.least_ripened_kg = span.before->unripe_kg * (1 - after / before);
    if (flow.ripening == Ripening::kAtLeast) flow.ripened_kg = flow.least_ripened_kg;
  }
}

/// Those that rest on the fewest assumptions.
std::vector<Flow> best_flows(const std::vector<Span>& spans) {
  const auto doubt = [](const Span& span) {
    return std::pair(span.flow.is_loose(), span.flow.ripening == Ripening::kSincePicked);
  };
  std::vector<Flow> flows;
  const auto least = std::ranges::min_element(spans, {}, doubt);
  for (const Span& span : spans) {
    if (doubt(span) == doubt(*least)) flows.push_back(span.flow);
  }
  return flows;
}

LocalTime local_time_of(const Season& season, const Pickings& pickings, const Timing& timing) {
  LocalTime local(timing.utc_offset_s);
  for (const Season::Line& line : season.lines) local.learn_from(line.time.value_or(Time()));
  for (const Picking& picking : std::views::join(std::views::values(pickings)))
    local.learn_from(picking.time);
  return local;
}

}  // namespace

bool Flow::is_loose() const { return ripening == Ripening::kAtLeast && days > kCloseSurveysDays; }

Flows find_flows(const Season& season, const Visits& visits, const Pickings& pickings,
                 const Timing& timing) {
  const LocalTime local = local_time_of(season, pickings, timing);
  PickingOrder order{&local, timing.same_day};
  auto plots = stocks_of(season, visits, local);
  Flows flows;
  std::vector<Span> picked;
  for (auto& [plot, stocks] : plots) {
    // Of visits that cannot be told apart in time, the one that stands for its date is kept.
    const auto repeats = std::ranges::unique(stocks, {}, &Stock::day);
    if (!repeats.empty()) flows.repeated.insert(plot);
    stocks.erase(repeats.begin(), stocks.end());
    if (!pickings.contains(plot) || stocks.size() < 2) continue;
    std::vector<Span> spans = spans_between(plot, stocks);
    add_pickings(pickings.at(plot), order, stocks, spans);
    for (const Span& span : spans) {
      if (span.flow.pickings == 0 && span.flow.from == span.flow.to) flows.repeated.insert(plot);
      if (span.usable && !span.is_quiet()) estimate_ripening(picked.emplace_back(span), spans);
    }
  }
  bound_ripening(picked);
  flows.all = best_flows(picked);
  flows.zone_assumed = order.zone_assumed;
  return flows;
}

}  // namespace lyco
