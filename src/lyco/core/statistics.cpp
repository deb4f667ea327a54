#include "lyco/core/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lyco {
namespace {

/// Twice each value's rank, less twice the mean rank.
std::vector<double> centred_ranks(std::vector<double> values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  for (double& value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    value = static_cast<double>((first - sorted.begin()) - (sorted.end() - last));
  }
  return values;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

std::optional<double> mean_of(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> rank_correlation(const std::vector<double>& a, const std::vector<double>& b) {
  const std::vector<double> x = centred_ranks(a);
  const std::vector<double> y = centred_ranks(b);
  const double spread = std::sqrt(dot(x, x) * dot(y, y));
  if (a.size() < 3 || spread == 0) return std::nullopt;
  return dot(x, y) / spread;
}

std::optional<double> Weighted::quantile(double share) {
  std::ranges::sort(entries_);
  double sum = 0;
  for (const auto& [value, weight] : entries_) {
    sum += weight;
    if (sum >= share * total_) return value;
  }
  return std::nullopt;
}

std::optional<double> Weighted::mean_near_median(double share) {
  const std::optional<double> middle = median();
  if (!middle) return std::nullopt;
  double sum = 0;
  double near = 0;
  for (const auto& [value, weight] : entries_) {
    if (std::abs(value - *middle) > share * std::abs(*middle)) continue;
    sum += value * weight;
    near += weight;
  }
  return near > 0 ? sum / near : *middle;
}

}  // namespace lyco
