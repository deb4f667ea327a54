#include "lyco/tracking/visibility.h"

#include <array>
#include <map>

#include "lyco/core/box.h"

namespace lyco {
namespace {

/// A standpoint spans this share of the row's distance, or a turn by so many radians.
constexpr double kStandpointSize = 0.08;

using Standpoint = std::array<int, 6>;

Standpoint standpoint_of(const Viewpoint& viewpoint, const cv::Affine3d& pose) {
  const cv::Vec3d place = pose.translation() / kUsualDistanceMm;
  const cv::Vec3d outlook = viewpoint.pose.rotation() * cv::Vec3d(0, 0, 1);
  Standpoint standpoint{};
  for (int axis = 0; axis < 3; ++axis) {
    standpoint.at(axis) = cvRound(place[axis] / kStandpointSize);
    standpoint.at(3 + axis) = cvRound(outlook[axis] / kStandpointSize);
  }
  return standpoint;
}

enum class Sight : std::uint8_t { kOutside, kHidden, kPlain };

Sight sight_of(const Track& track, const TrackedFrame& frame, const cv::Affine3d& pose) {
  const cv::Vec3d point = pose.rotation().t() * (track.centre_mm - pose.translation());
  if (point[2] < track.radius_mm) return Sight::kOutside;
  const cv::Point2d pixel = track.path->lens.project(point);
  if (!Box::of({{}, frame.size}).contains(pixel)) return Sight::kOutside;
  const cv::Mat& depth = frame.coarse_depth;
  if (depth.empty()) return Sight::kPlain;
  const int sample =
      depth.at<std::uint8_t>(static_cast<int>(pixel.y / frame.size.height * depth.rows),
                             static_cast<int>(pixel.x / frame.size.width * depth.cols));
  return (sample + 1) * kCoarseDepthStepMm > point[2] - 1.5 * track.radius_mm ? Sight::kPlain
                                                                              : Sight::kHidden;
}

/// For the viewpoints around its views that have it in plain sight, whether it was found.
std::map<int, bool> chances_of(const Track& track, const std::vector<cv::Affine3d>& poses) {
  std::map<int, bool> chances;
  for (const TrackView& view : track.views) chances[view.viewpoint] = true;
  for (const TrackView& view : track.views) {
    for (const int step : {-1, 1}) {
      for (int at = view.viewpoint + step;
           at >= 0 && at < std::ssize(poses) && !chances.contains(at); at += step) {
        const Sight sight = sight_of(track, *track.path->viewpoints[at].frame, poses[at]);
        if (sight == Sight::kOutside) break;
        if (sight == Sight::kPlain) chances[at] = false;
      }
    }
  }
  return chances;
}

}  // namespace

void count_standpoints(std::vector<Track>& tracks, const std::vector<cv::Affine3d>& poses) {
  if (tracks.empty()) return;
  std::vector<Standpoint> standpoints;
  for (const Viewpoint& viewpoint : tracks.front().path->viewpoints)
    standpoints.push_back(standpoint_of(viewpoint, poses[standpoints.size()]));
  for (Track& track : tracks) {
    struct Tally {
      double frames = 0;
      double found = 0;
      double in_a_row = 0;
    };
    std::map<Standpoint, Tally> tallies;
    bool found_before = false;
    for (const auto& [viewpoint, found] : chances_of(track, poses)) {
      Tally& tally = tallies[standpoints[viewpoint]];
      ++tally.frames;
      tally.found += found ? 1 : 0;
      tally.in_a_row += std::exchange(found_before, found) && found ? 1 : 0;
    }
    for (const auto& [standpoint, tally] : tallies) {
      track.found += tally.found / tally.frames;
      track.missed += 1 - tally.found / tally.frames;
      track.found_in_a_row += tally.in_a_row / tally.frames;
    }
  }
}

}  // namespace lyco
