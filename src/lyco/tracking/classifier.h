#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lyco/tracking/track.h"

// Which tracks are fruit of the near row: a logistic regression on named features.

namespace lyco {

enum class Verdict : std::uint8_t {
  kCounted,
  kBehind,       ///< It hangs in another row.
  kUnconfirmed,  ///< Too little speaks for a fruit of this row.
  kRepeat        ///< Of a sighting: another in the same picture stands for its fruit.
};

const char* verdict_name(Verdict verdict);

/// What a fruit of the near row is usually like, on one face.
struct UsualFruit {
  double row_distance = 1;
  double row_end = 0;    ///< The row distance beyond which fruit hang in another row.
  double radius_mm = 0;  ///< Were it at that distance.
  double contrast = 0;
  double score = 0;

  static UsualFruit of(const std::vector<Track>& tracks);
};

struct Feature {
  const char* name;
  double (*value)(const Track& track, const UsualFruit& usual);
  /// In log odds. benchmarks/fit_classifier.py fits both.
  double weight_with_depth;
  double weight_without_depth;
};

inline constexpr std::size_t kFeatureCount = 14;
const std::array<Feature, kFeatureCount>& features();

struct Judgement {
  Verdict verdict = Verdict::kCounted;
  double probability = 0;
  bool with_depth = false;  ///< Whether its frames have any.
  std::array<float, kFeatureCount> values{};
};

Judgement judge(const Track& track, const UsualFruit& usual);

}  // namespace lyco
