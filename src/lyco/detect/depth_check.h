#pragma once

#include <map>

#include "lyco/detect/frames.h"

namespace lyco {

/// Fruit that a camera can size lie between these; a unit that is wrong tenfold puts most outside.
inline constexpr double kNearestFruitMm = 120;
inline constexpr double kFarthestFruitMm = 3000;

/// Watches a run for depth that cannot be right, or that is missing on the fruit.
class DepthCheck {
 public:
  void add(const FrameResult& result);
  /// Gives the warnings, and returns them.
  std::vector<std::string> report(Progress& progress) const;

 private:
  /// Of sightings with metric depth.
  struct Tally {
    int count = 0;
    int too_near = 0;
    int too_far = 0;
  };

  std::map<std::string, Tally> by_camera_;
  int untested_ = 0;
};

}  // namespace lyco
