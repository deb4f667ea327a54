#pragma once

#include <map>

#include "lyco/pipeline/frame_analyzer.h"

namespace lyco {

/// Watches a run for depth that cannot be right, or that is missing on the fruit.
class DepthCheck {
 public:
  void add(const FrameResult& result);
  std::vector<std::string> warnings() const;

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
