#pragma once

#include <map>

#include "lyco/pipeline/frame_analyzer.h"

namespace lyco {

/// Watches a run for cameras whose depth cannot be right, or is missing on most fruit.
class DepthCheck {
 public:
  void add(const FrameResult& result);
  std::vector<std::string> warnings() const;

 private:
  struct Tally {
    int frames = 0;  ///< With depth, fit or not.
    std::map<DepthFit, int> unfit;
    int filtered = 0;  ///< Sightings that came before the depth filter.
    int untested = 0;
  };

  std::map<std::string, Tally> by_camera_;
};

}  // namespace lyco
