#include "lyco/pipeline/camera_watch.h"

#include <algorithm>

namespace lyco {
namespace {

/// The reported position of a waiting trolley wanders less than this.
constexpr double kLeastMoveMm = 40;
constexpr int kSuspect = 3;

cv::Vec3d spot_of(const Place& place) {
  if (!place.pose) return {place.position_mm, 0, 0};
  const std::array<double, 16>& pose = *place.pose;
  return {pose[3], pose[7], pose[11]};
}

}  // namespace

bool CameraWatch::Held::is_frozen(std::uint64_t next, const Place& now) {
  if (next != 0 && next == fingerprint && now.row == place.row && now.side == place.side)
    return cv::norm(spot_of(now) - spot_of(place)) > kLeastMoveMm;
  *this = {next, now};
  return false;
}

void CameraWatch::check(FrameResult& result) {
  if (result.failure || !result.frame.place) return;
  const Place& place = *result.frame.place;
  History& history = by_camera_[result.frame.camera.name];
  if (history.depth.is_frozen(result.depth_fingerprint, place)) result.flaw = "frozen depth";
  if (history.colour.is_frozen(result.colour_fingerprint, place)) result.flaw = "frozen picture";

  if (result.depth_fit == DepthFit::kMisaligned)
    history.suspicion = std::min(history.suspicion + 1, 2 * kSuspect);
  if (result.depth_fit == DepthFit::kGood) history.suspicion = std::max(history.suspicion - 1, 0);
  if (!result.flaw && result.has_depth && history.suspicion >= kSuspect)
    result.flaw = fault_of(DepthFit::kMisaligned).cause;
}

}  // namespace lyco
