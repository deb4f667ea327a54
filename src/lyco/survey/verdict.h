#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lyco/survey/identities.h"

namespace lyco {

enum class Verdict : std::uint8_t {
  kCounted,
  kBehind,       ///< It hangs in another row.
  kUnconfirmed,  ///< Pictures that should have shown it again did not.
  kRepeat        ///< Of a sighting: another in the same picture stands for its fruit.
};

const char* verdict_name(Verdict verdict);

/// Decides which of a face's identities are fruit of that face.
class Judge {
 public:
  Judge(const FaceMap& map, const std::vector<Identity>& identities);

  Verdict verdict_on(const Identity& identity) const;
  /// How far from the plane the near row's fruit hang; unknown without fruit.
  std::optional<double> near_distance_mm() const { return near_distance_mm_; }

 private:
  bool is_behind(const Identity& identity) const;
  int count_misses(const Identity& identity) const;

  const FaceMap* map_;
  std::optional<double> near_distance_mm_;
  std::multimap<double, int> viewpoints_along_row_;
};

}  // namespace lyco
