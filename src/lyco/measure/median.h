#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace lyco {

/// Of an even number of values, the mean of the middle two. Unknown for none.
template <typename Value>
std::optional<double> median(std::vector<Value> values) {
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  const double upper = *middle;
  return values.size() % 2 == 1 ? upper : (*std::max_element(values.begin(), middle) + upper) / 2;
}

}  // namespace lyco
