#include "lyco/review/bias.h"

#include <algorithm>
#include <cmath>

#include "lyco/core/statistics.h"

namespace lyco::review {
namespace {

/// Student's 97.5% point, by the Cornish-Fisher series: within 1% from two degrees of freedom.
double student_975(double freedom) {
  const double x = 1 / freedom;
  return 1.96 + x * (2.372 + x * (2.823 + x * (2.556 + x * 1.590)));
}

}  // namespace

std::optional<Bias> estimate_bias(const std::vector<CheckedCount>& sample, int population) {
  const auto n = static_cast<double>(sample.size());
  double model = 0;
  double truth = 0;
  double miscounted = 0;
  for (const CheckedCount& one : sample) {
    model += one.model;
    truth += one.truth;
    miscounted += std::abs(one.model - one.truth);
  }
  if (truth == 0 || n < std::min(kFewestChecks, population)) return std::nullopt;
  const double ratio = model / truth;
  if (n >= population) return Bias{ratio - 1, ratio - 1, ratio - 1};

  double squares = 0;
  for (const CheckedCount& one : sample) squares += square(one.model - ratio * one.truth);
  // A few units may agree by chance. Errors that fall independently vary as much as their number
  // does, and one more is assumed, so that a flawless sample proves no more than it can.
  const double variance = std::max(squares / (n - 1), (miscounted + 1) / n);
  const double margin = student_975(n - 1) * std::sqrt((1 - n / population) * variance * n) / truth;
  return Bias{ratio - 1, std::max(ratio - margin, 0.0) - 1, ratio + margin - 1};
}

}  // namespace lyco::review
