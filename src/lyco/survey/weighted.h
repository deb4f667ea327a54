#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace lyco {

/// Values with weights.
class Weighted {
 public:
  void add(double value, double weight = 1) {
    entries_.emplace_back(value, weight);
    total_ += weight;
  }

  /// The least value with this share of the weight at or below it.
  std::optional<double> quantile(double share) {
    std::ranges::sort(entries_);
    double sum = 0;
    for (const auto& [value, weight] : entries_) {
      sum += weight;
      if (sum >= share * total_) return value;
    }
    return std::nullopt;
  }
  std::optional<double> median() { return quantile(0.5); }

  /// The mean of the values that lie within this share of the median.
  std::optional<double> mean_near_median(double share) {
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

 private:
  std::vector<std::pair<double, double>> entries_;
  double total_ = 0;
};

}  // namespace lyco
