#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "lyco/core/frame.h"

namespace lyco {

/// Videos are followed at this size, whatever their own.
inline constexpr int kTrackedLongSide = 480;

/// Follows corners through a video by pyramidal Lucas-Kanade, and chooses its keyframes by how far
/// they have moved. Keyframes that share no corner have a cut between them, or a stretch that could
/// not be followed.
class CornerTracker {
 public:
  struct Keyframe {
    int number = 0;  ///< Counted from 0, as the frames came.
    std::vector<Corner> corners;
  };

  CornerTracker() = default;
  CornerTracker(const CornerTracker&) = delete;
  CornerTracker& operator=(const CornerTracker&) = delete;
  virtual ~CornerTracker() = default;

  /// Takes the next frame. Whether a frame is a keyframe shows only later, so this can give the
  /// frame that `candidate` named before the call.
  virtual std::optional<Keyframe> add(const cv::Mat& grey, double time_s) = 0;
  /// The only frame so far that may yet become a keyframe; -1 for none.
  virtual int candidate() const = 0;
  /// The last keyframe.
  virtual std::optional<Keyframe> finish() = 0;
};

std::unique_ptr<CornerTracker> make_corner_tracker();

}  // namespace lyco
