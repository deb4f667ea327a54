#pragma once

#include <opencv2/core/affine.hpp>
#include <span>
#include <vector>

#include "lyco/core/frame.h"

namespace lyco {

/// A lens that is centred and has square pixels; see Intrinsics.
struct VideoLens {
  double focal = 0.72;  ///< In units of the image's long side.
  double division = 0;
};

/// Keyframes' corners, of which each shares some with the one before.
using Shot = std::vector<std::span<const Corner>>;

/// In units in which the corners of the first keyframes lie about 1 away.
struct KeyframePose {
  cv::Affine3d pose;  ///< The first camera's axes from this one's.
  /// To the corners whose distance is known: each one's direction, in the first camera's axes, over
  /// its distance.
  std::vector<cv::Vec3f> corners;
};

struct Odometry {
  VideoLens lens;
  std::vector<std::vector<KeyframePose>> shots;
};

/// Bundle adjustment over a sliding window of poses and inverse depths. Unless the lens `is_known`,
/// it is first estimated from a few stretches.
Odometry estimate_odometry(const std::vector<Shot>& shots, VideoLens lens, bool is_known);

}  // namespace lyco
