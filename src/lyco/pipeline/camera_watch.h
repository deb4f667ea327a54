#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "lyco/pipeline/frame_analyzer.h"

namespace lyco {

/// Finds the flaws that show only from one frame of a camera to the next: a picture or a depth
/// image that stays the same while the camera moves, and depth that was not aligned in the last
/// frames.
class CameraWatch {
 public:
  /// Takes each camera's frames in the order taken, with their places, and may give them a `flaw`.
  void check(FrameResult& result);

 private:
  /// The last image of one kind, and where it first came.
  struct Held {
    std::uint64_t fingerprint = 0;
    Place place;

    bool is_frozen(std::uint64_t next, const Place& now);
  };

  struct History {
    Held colour;
    Held depth;
    int suspicion = 0;  ///< Rises with each misaligned frame, and falls with each good one.
  };

  std::map<std::string, History> by_camera_;
};

}  // namespace lyco
