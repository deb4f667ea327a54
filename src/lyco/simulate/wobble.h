#pragma once

#include <cmath>

#include "lyco/core/random.h"

namespace lyco::sim {

/// A smooth wobble between -1 and 1, along a way or in time.
class Wobble {
 public:
  /// Its period is within 30% of `period`.
  Wobble(double period, Random& random)
      : period_(random.uniform(0.7 * period, 1.3 * period)), phase_(random.uniform(0, 2 * CV_PI)) {}

  double at(double place) const {
    const double angle = 2 * CV_PI * place / period_ + phase_;
    return 0.7 * std::sin(angle) + 0.3 * std::sin(2.7 * angle);
  }

 private:
  double period_;
  double phase_;
};

}  // namespace lyco::sim
