#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lyco/tracking/landmark.h"

// Which of a frame's rays show which landmarks.

namespace lyco {

struct Pairing {
  int ray = 0;
  int landmark = 0;  ///< Into the landmarks that were offered.
  Landmark::Prediction prediction;
  Landmark::Innovation innovation;
};

struct CorrectedPose {
  PoseCorrection correction;
  cv::Matx66d covariance;
};

/// The correction under which the rays, which start at `from`, fit the landmarks best. A small one
/// is expected, but enough fruit overrule that.
CorrectedPose correct_pose(const std::vector<Ray>& rays, std::span<const Landmark* const> landmarks,
                           const cv::Vec3d& from, const MoveError& error);

/// The likeliest pairings, with no ray and no landmark twice.
std::vector<Pairing> associate(const std::vector<Ray>& rays,
                               std::span<const Landmark* const> landmarks, const cv::Vec3d& from,
                               const cv::Matx66d& pose_covariance);

}  // namespace lyco
