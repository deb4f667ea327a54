#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lyco/tracking/identities.h"

namespace lyco {

enum class Verdict : std::uint8_t {
  kCounted,
  kBehind,       ///< It hangs in another row.
  kUnconfirmed,  ///< Too little speaks for a fruit of this row.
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
  /// A camera, and a finger's breadth of the row. Its pictures from there all tell the same.
  using Standpoint = std::pair<int, long>;

  static Standpoint standpoint_of(const Viewpoint& viewpoint);
  std::optional<double> cut_off_mm(const Identity& identity) const;
  bool is_behind(const Identity& identity) const;
  double evidence_for(const Identity& identity) const;
  double doubt_of_looks(const View& view) const;
  int count_misses(const Identity& identity) const;

  const FaceMap* map_;
  std::optional<double> near_distance_mm_;
  double usual_size_;  ///< These three are those of a near fruit's view.
  double usual_contrast_;
  double usual_score_;
  std::multimap<double, const Viewpoint*> standpoints_;  ///< The first from each, along the row.
};

}  // namespace lyco
