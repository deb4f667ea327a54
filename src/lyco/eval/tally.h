#pragma once

#include <algorithm>
#include <optional>

#include "lyco/eval/matching.h"

namespace lyco {

/// Unknown where the denominator is zero.
inline std::optional<double> ratio(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

struct Tally {
  int tp = 0;
  int fp = 0;
  int fn = 0;

  static Tally of(const Matching& matching) {
    const auto count = [](const std::vector<Outcome>& outcomes, Outcome outcome) {
      return static_cast<int>(std::ranges::count(outcomes, outcome));
    };
    return {count(matching.found, Outcome::kPaired), count(matching.found, Outcome::kUnpaired),
            count(matching.truth, Outcome::kUnpaired)};
  }

  std::optional<double> precision() const { return ratio(tp, tp + fp); }
  std::optional<double> recall() const { return ratio(tp, tp + fn); }
  std::optional<double> f1() const { return ratio(2.0 * tp, 2.0 * tp + fp + fn); }

  Tally& operator+=(const Tally& other) {
    tp += other.tp;
    fp += other.fp;
    fn += other.fn;
    return *this;
  }
  bool operator==(const Tally&) const = default;
};

}  // namespace lyco
