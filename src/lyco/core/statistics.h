#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace lyco {

inline double square(double value) { return value * value; }

/// Unknown for no values.
std::optional<double> mean_of(const std::vector<double>& values);

/// Of an even number of values, the mean of the middle two. Unknown for none.
template <typename Value>
std::optional<double> median(std::vector<Value> values) {
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  const double upper = *middle;
  return values.size() % 2 == 1 ? upper : (*std::max_element(values.begin(), middle) + upper) / 2;
}

/// Spearman's, with equal values sharing their mean rank. Unknown for fewer than three pairs, and
/// where one side does not vary.
std::optional<double> rank_correlation(const std::vector<double>& a, const std::vector<double>& b);

/// Values with weights.
class Weighted {
 public:
  void add(double value, double weight = 1) {
    entries_.emplace_back(value, weight);
    total_ += weight;
  }

  /// The least value with this share of the weight at or below it.
  std::optional<double> quantile(double share);
  std::optional<double> median() { return quantile(0.5); }
  /// The mean of the values that lie within this share of the median.
  std::optional<double> mean_near_median(double share);

 private:
  std::vector<std::pair<double, double>> entries_;
  double total_ = 0;
};

}  // namespace lyco
