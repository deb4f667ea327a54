#include "lyco/trial/weights.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "lyco/core/statistics.h"
#include "lyco/core/table.h"

// Diameters are compared by their logarithms, so errors and spreads are relative.

namespace lyco {
namespace {

/// Fewer fruit do not say what is typical.
constexpr std::size_t kLeastPeers = 5;
/// The fruit of one truss differ by more.
constexpr double kLeastSpread = 0.12;
/// A size with a smaller error, from more views, stands as it was measured.
constexpr double kSureError = 0.05;
constexpr std::size_t kSureViews = 3;
/// The chance that a view is a blunder, such as one mask over two fruit. The diameter is then up to
/// kWorstBlunder times too large, and its stated error does not cover that.
constexpr double kBlunderChance = 0.05;
constexpr double kWorstBlunder = 4;

struct TypicalSize {
  double centre = 0;
  double spread = 0;  ///< A standard deviation, which outliers do not move.

  explicit TypicalSize(std::vector<double> logs) : centre(median(logs).value_or(0)) {
    for (double& value : logs) value = std::abs(value - centre);
    spread = std::max(1.4826 * median(std::move(logs)).value_or(0), kLeastSpread);
  }

  /// The posterior mean, for a normal prior and a measurement that is either sound or a blunder.
  double estimate(double diameter_mm, double error, std::size_t views) const {
    const double offset = std::log(diameter_mm) - centre;
    const double variance = square(spread) + square(error);
    double trust = square(spread) / variance;
    if (offset > 0 && views < kSureViews) {
      const double if_sound =
          std::exp(-square(offset) / (2 * variance)) / std::sqrt(2 * std::numbers::pi * variance);
      const double if_blunder = std::pow(kBlunderChance, views) / std::log(kWorstBlunder);
      trust *= if_sound / (if_sound + if_blunder);
    }
    return std::exp(centre + trust * offset);
  }
};

}  // namespace

double sphere_weight_g(double diameter_mm) {
  return std::numbers::pi / 6 * std::pow(round_to(diameter_mm, kMillimetreDecimals) / 10, 3);
}

std::vector<std::optional<double>> likeliest_diameters(
    const std::vector<const CountedFruit*>& fruit) {
  std::vector<std::optional<double>> diameters;
  std::vector<double> logs;
  for (const CountedFruit* one : fruit) {
    diameters.push_back(one->diameter_mm);
    if (one->diameter_mm) logs.push_back(std::log(*one->diameter_mm));
  }
  if (logs.size() < kLeastPeers) return diameters;
  const TypicalSize typical(std::move(logs));
  for (std::size_t i = 0; i < fruit.size(); ++i) {
    const CountedFruit& one = *fruit[i];
    if (!one.diameter_mm) continue;
    const double error = one.diameter_error_mm.value_or(0) / *one.diameter_mm;
    const std::size_t views = std::max<std::size_t>(one.views.size(), 1);
    if (error > kSureError || views < kSureViews)
      diameters[i] = typical.estimate(*one.diameter_mm, error, views);
  }
  return diameters;
}

std::vector<std::optional<double>> weights_g(const std::vector<const CountedFruit*>& fruit,
                                             const std::vector<std::optional<double>>& diameters) {
  std::vector<std::optional<double>> weights(fruit.size());
  std::vector<double> all;
  std::map<int, std::vector<double>> by_class;
  for (std::size_t i = 0; i < fruit.size(); ++i) {
    const std::optional<double> diameter_mm = diameters[i];
    if (!diameter_mm) continue;
    weights[i] = all.emplace_back(sphere_weight_g(*diameter_mm));
    by_class[fruit[i]->class_index].push_back(all.back());
  }
  if (static_cast<double>(all.size()) < kLeastSizedShare * static_cast<double>(fruit.size()))
    return weights;
  const std::optional<double> of_plot = median(std::move(all));
  std::map<int, std::optional<double>> of_class;
  for (auto& [index, known] : by_class) of_class[index] = median(std::move(known));
  for (std::size_t i = 0; i < fruit.size(); ++i) {
    if (!weights[i])
      weights[i] = of_class.try_emplace(fruit[i]->class_index, of_plot).first->second;
  }
  return weights;
}

}  // namespace lyco
