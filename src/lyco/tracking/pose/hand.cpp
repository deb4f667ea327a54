#include "lyco/tracking/pose/hand.h"

#include <algorithm>
#include <set>

#include "lyco/core/statistics.h"
#include "lyco/tracking/pose/row_plane.h"

namespace lyco {
namespace {

bool share_corners(const TrackedFrame& before, const TrackedFrame& after) {
  constexpr std::ptrdiff_t kLeastShared = 6;
  std::set<int> ids;
  for (const Corner& corner : before.corners) ids.insert(corner.id);
  return std::ranges::count_if(after.corners, [&](const Corner& corner) {
           return ids.contains(corner.id);
         }) >= kLeastShared;
}

/// Takes the distortion of a calibrated lens out of its corners, so that its focal length says all.
std::vector<Corner> straightened(const TrackedFrame& frame, const Intrinsics& lens) {
  const double side = std::max(frame.size.width, frame.size.height);
  std::vector<Corner> corners = frame.corners;
  for (Corner& corner : corners) {
    const cv::Point3d ray = lens.back_project(
        cv::Point2d(corner.at) * side + cv::Point2d(frame.size.width, frame.size.height) / 2,
        lens.fx / side);
    corner.at = cv::Point2d(ray.x, ray.y);
  }
  return corners;
}

/// The row's axes from the shot's: y is square to the foliage, and x the way that the camera went,
/// or for one that stayed in place the right of its image.
cv::Matx33d row_from_shot(const std::vector<KeyframePose>& keyframes,
                          const std::vector<cv::Vec3d>& planes) {
  cv::Vec3d across;
  cv::Vec3d right;
  cv::Vec3d way;
  for (std::size_t i = 0; i < keyframes.size(); ++i) {
    across += cv::normalize(planes[i]);
    right += keyframes[i].pose.rotation() * cv::Vec3d(1, 0, 0);
    const cv::Vec3d from_start = keyframes[i].pose.translation() * cv::norm(planes.front());
    if (cv::norm(from_start) > cv::norm(way)) way = from_start;
  }
  constexpr double kLongWay = 2.5;  // In distances of the row: no plant is swept over more.
  const cv::Vec3d y = cv::normalize(across);
  const cv::Vec3d along = cv::norm(way) > kLongWay ? way * std::copysign(1, way.dot(right)) : right;
  const cv::Vec3d z = cv::normalize(along.cross(y) + cv::Vec3d::all(1e-9));
  const cv::Vec3d x = y.cross(z);
  return {x[0], x[1], x[2], y[0], y[1], y[2], z[0], z[1], z[2]};
}

std::vector<Viewpoint> viewpoints_of(std::span<const TrackedFrame* const> frames,
                                     const std::vector<KeyframePose>& keyframes,
                                     double distance_mm) {
  const std::vector<cv::Vec3d> planes = foliage_planes(keyframes);
  const cv::Matx33d turn = row_from_shot(keyframes, planes);
  std::vector<double> inverse_distances(planes.size());
  std::ranges::transform(planes, inverse_distances.begin(),
                         [](const cv::Vec3d& plane) { return cv::norm(plane); });
  const double scale = distance_mm * median(inverse_distances).value_or(1);

  std::vector<Viewpoint> viewpoints;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const cv::Vec3d place = turn * keyframes[i].pose.translation() * scale;
    const double step_mm = i == 0 ? 0 : cv::norm(place - viewpoints.back().odometry_mm);
    const MoveError error{0.15 * kDegree,
                          cv::Vec3d::all(0.003 * scale / inverse_distances[i] + 0.08 * step_mm)};
    viewpoints.push_back({frames[i],
                          {turn * keyframes[i].pose.rotation(), place},
                          place,
                          error,
                          turn * planes[i] / scale});
  }
  return viewpoints;
}

}  // namespace

std::vector<Path> hand_paths(const std::vector<const TrackedFrame*>& frames, const Camera& camera,
                             double distance_mm) {
  constexpr double kImageDriftRad = 0.0018;
  const cv::Size size = frames.front()->size;
  const double side = std::max(size.width, size.height);
  const std::optional<Intrinsics> stated = lens_of(camera);
  std::vector<std::vector<Corner>> corners;
  corners.reserve(frames.size());
  std::vector<Shot> shots;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i == 0 || !share_corners(*frames[i - 1], *frames[i])) shots.emplace_back();
    shots.back().emplace_back(
        corners.emplace_back(stated ? straightened(*frames[i], *stated) : frames[i]->corners));
  }
  const Odometry odometry = estimate_odometry(
      shots, stated ? VideoLens{stated->fx / side} : VideoLens(), stated.has_value());
  Intrinsics lens = typical_lens(size);
  lens.fx = lens.fy = odometry.lens.focal * side;
  lens.division = odometry.lens.division;

  std::vector<Path> paths;
  const std::string& row = frames.front()->place.row;
  for (std::size_t first = 0; const std::vector<KeyframePose>& keyframes : odometry.shots) {
    Path& path =
        paths.emplace_back(Path{row, "", 1, camera, stated.value_or(lens), kImageDriftRad});
    path.camera.foreground_mm.reset();  // Its lengths may be no millimetres.
    path.viewpoints =
        viewpoints_of(std::span(frames).subspan(first, keyframes.size()), keyframes, distance_mm);
    first += keyframes.size();
  }
  return paths;
}

}  // namespace lyco
