#include "lyco/trial/harvest/calibration.h"

#include <algorithm>
#include <cmath>

#include "lyco/core/error.h"
#include "lyco/core/statistics.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

/// Less than this is rounding.
constexpr double kLeastKg = 1e-6;
/// Hidden fruit and the error of sizes explain a factor of up to this, or down to its inverse.
constexpr double kLargestFactor = 5;

struct Totals {
  int flows = 0;
  double harvested_kg = 0;
  double went_kg = 0;
  double surveyed_kg = 0;

  void add(const Flow& flow) {
    ++flows;
    harvested_kg += flow.harvested_kg;
    went_kg += flow.went_kg();
    surveyed_kg += flow.went_kg() * flow.survey_factor;
  }

  std::optional<double> factor_without(const Totals& part) const {
    if (went_kg - part.went_kg < kLeastKg) return std::nullopt;
    return (harvested_kg - part.harvested_kg) / (went_kg - part.went_kg);
  }

  Estimate mean(std::optional<double> factor) const {
    return {harvested_kg / flows, surveyed_kg / flows,
            factor ? std::optional(*factor * went_kg / flows) : std::nullopt};
  }
};

std::optional<double> jackknife_error(const std::vector<double>& estimates) {
  if (estimates.size() < 3) return std::nullopt;
  const double mean = mean_of(estimates).value_or(0);
  double squares = 0;
  for (const double estimate : estimates) squares += (estimate - mean) * (estimate - mean);
  return std::sqrt(squares * (1 - 1 / static_cast<double>(estimates.size())));
}

}  // namespace

Calibration calibrate(const std::vector<Flow>& flows) {
  Totals all;
  std::map<std::string, Totals, decltype(&natural_less)> plots(natural_less);
  for (const Flow& flow : flows) {
    all.add(flow);
    plots[flow.plot].add(flow);
  }
  const std::optional<double> factor = all.factor_without({});
  if (!factor || std::max(*factor, 1 / *factor) > kLargestFactor) {
    throw Error(
        "{:.1f} kg were harvested, but the surveys saw {:.1f} kg of ripe fruit go, which no factor "
        "explains; survey on the night before a harvest and on the night after, and check the "
        "sheet's dates and unit, --same-day, and that the fruit that are picked count as ripe "
        "(--ripe-classes)",
        all.harvested_kg, all.went_kg);
  }

  Calibration calibration{.factor = *factor};
  double least_kg = all.went_kg;
  for (const Flow& flow : flows) least_kg -= flow.ripened_kg - flow.least_ripened_kg;
  if (least_kg <= all.went_kg && least_kg * kLargestFactor >= all.harvested_kg)
    calibration.largest_factor = all.harvested_kg / least_kg;
  std::vector<double> held_out_factors;
  for (const auto& [name, plot] : plots) {
    const std::optional<double> held_out = all.factor_without(plot);
    if (held_out) held_out_factors.push_back(*held_out);
    calibration.of_plot.push_back({name, plot.flows, plot.mean(held_out)});
  }
  if (held_out_factors.size() == plots.size())
    calibration.factor_error = jackknife_error(held_out_factors);
  for (const Flow& flow : flows) {
    Totals one;
    one.add(flow);
    calibration.of_flow.push_back(one.mean(all.factor_without(plots.at(flow.plot))));
  }
  return calibration;
}

std::optional<Agreement> agreement_of(const std::vector<Estimate>& estimates, bool held_out) {
  std::vector<double> harvested;
  std::vector<double> estimated;
  Agreement sums;
  for (const Estimate& estimate : estimates) {
    const std::optional<double> kg = held_out ? estimate.held_out_kg : estimate.surveyed_kg;
    if (!kg) return std::nullopt;
    harvested.push_back(estimate.harvested_kg);
    estimated.push_back(*kg);
    const double error = *kg - estimate.harvested_kg;
    sums = {sums.bias + error, sums.error + std::abs(error), sums.rms_error + error * error};
  }
  const std::optional<double> mean = mean_of(harvested);
  if (!mean) return std::nullopt;
  const auto count = static_cast<double>(estimates.size());
  return Agreement{sums.bias / count / *mean, sums.error / count / *mean,
                   std::sqrt(sums.rms_error / count) / *mean,
                   rank_correlation(harvested, estimated)};
}

}  // namespace lyco
