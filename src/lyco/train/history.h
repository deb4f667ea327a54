#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace lyco {

inline constexpr auto kLossNames =
    std::to_array<std::string_view>({"score", "box", "class", "mask"});
using LossValues = std::array<double, kLossNames.size()>;

/// A model's figures on the validation set. They go by boxes where that has no masks.
struct Metrics {
  std::optional<double> ap;  ///< With all classes as one.
  std::optional<double> ap50;
  std::optional<double> class_ap;
  std::optional<double> near_f1;
  std::optional<double> f1;
  double min_score = 0.5;  ///< Where the two F1 are measured.
};

/// How far a run has come, and how it went.
struct History {
  struct Losses {
    int step = 0;  ///< The last of the steps that these are the mean of.
    int steps = 0;
    LossValues mean{};
  };
  struct Validation {
    int step = 0;
    Metrics figures;
  };

  int step = 0;
  double seconds = 0;
  std::vector<Losses> losses;
  std::vector<Validation> validations;

  /// Counts one more step.
  void add(const LossValues& values);
};

}  // namespace lyco
