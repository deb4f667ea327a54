#include "lyco/plots/statistics.h"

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

}  // namespace lyco
