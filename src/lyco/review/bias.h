#pragma once

#include <optional>
#include <vector>

namespace lyco::review {

/// With fewer, an interval would say nothing.
inline constexpr int kFewestChecks = 3;

/// One picture or plot that was drawn at random.
struct CheckedCount {
  int model = 0;
  int truth = 0;
};

/// The model's count of the whole run over the true one, less 1, with its 95% interval.
struct Bias {
  double share = 0;
  double low = 0;
  double high = 0;
};

/// The ratio estimate from a sample of `population` units, drawn without replacement. Unknown from
/// too few units, and where they hold no fruit.
std::optional<Bias> estimate_bias(const std::vector<CheckedCount>& sample, int population);

}  // namespace lyco::review
