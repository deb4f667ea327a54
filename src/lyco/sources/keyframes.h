#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "lyco/sources/frame_source.h"
#include "lyco/tracking/pose/corner_tracker.h"

namespace lyco {

/// Of the videos in a source, it hands on only the keyframes, with their corners. So a count
/// depends on neither the frame rate nor pauses, and most frames are never converted to colour.
class KeyframeSource {
 public:
  /// Without `selects`, it hands on every frame.
  KeyframeSource(FrameSource& source, bool selects) : source_(&source), selects_(selects) {}

  std::optional<PendingFrame> next();

  /// How many frames it has taken from the source.
  std::size_t taken() const { return taken_; }

 private:
  void take(PendingFrame pending);
  void hand_on(const std::optional<CornerTracker::Keyframe>& keyframe);
  void end_video();

  FrameSource* source_;
  bool selects_;
  std::size_t taken_ = 0;
  std::unique_ptr<CornerTracker> tracker_;  ///< Of the video in hand.
  int followed_ = 0;                        ///< Of its frames.
  PendingFrame candidate_;
  std::deque<PendingFrame> ready_;
};

}  // namespace lyco
