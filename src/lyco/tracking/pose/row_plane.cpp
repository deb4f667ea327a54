#include "lyco/tracking/pose/row_plane.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lyco/core/statistics.h"

namespace lyco {
namespace {

/// What lies this many times as far as the plane belongs to another row, or to the greenhouse.
constexpr double kFoliageDepth = 1.45;
constexpr double kNearShare =
    0.3;  ///< Of the corners or the depth readings, at least this many are near.

/// The main direction of the cameras' way, times the square of how far they spread along it.
cv::Matx33d spread_of(std::span<const KeyframePose> keyframes) {
  cv::Vec3d mean;
  for (const KeyframePose& keyframe : keyframes)
    mean += keyframe.pose.translation() / static_cast<double>(keyframes.size());
  cv::Matx33d spread;
  for (const KeyframePose& keyframe : keyframes) {
    const cv::Vec3d off = keyframe.pose.translation() - mean;
    spread += off * off.t() * (1 / static_cast<double>(keyframes.size()));
  }
  return spread;
}

/// On a plane n, a corner c of KeyframePose has n . c / |c|^2 = 1, which is linear in n.
cv::Vec3d fit_plane(std::span<const KeyframePose> keyframes) {
  cv::Vec3d outlook;
  std::vector<cv::Vec3d> points;
  for (const KeyframePose& keyframe : keyframes) {
    outlook += keyframe.pose.rotation() * cv::Vec3d(0, 0, 1);
    for (std::size_t i = 0; i < keyframe.corners.size(); i += 3)
      points.emplace_back(keyframe.corners[i] / keyframe.corners[i].dot(keyframe.corners[i]));
  }
  const cv::Matx33d spread = spread_of(keyframes);
  const auto at_near_foliage = [&](const cv::Vec3d& normal) {
    Weighted distances;
    for (const cv::Vec3d& point : points) distances.add(normal.dot(point));
    return normal / std::max(distances.quantile(kNearShare).value_or(1), 1e-3);
  };
  // It starts square to the view, as far as the camera's way allows.
  const double inverse_area = cv::norm(at_near_foliage(cv::normalize(outlook)), cv::NORM_L2SQR);
  const cv::Matx33d along_way = spread * (30 * inverse_area);
  cv::Vec3d plane = at_near_foliage(
      cv::normalize((cv::Matx33d::eye() + along_way).solve(outlook, cv::DECOMP_CHOLESKY)));
  for (int round = 0; round < 3; ++round) {
    const cv::Vec3d last = plane;
    cv::Matx33d information = cv::Matx33d::eye() * 0.02;
    cv::Vec3d pull = last * 0.02;
    for (const cv::Vec3d& point : points) {
      if (last.dot(point) > kFoliageDepth) continue;
      const cv::Vec3d direction = cv::normalize(point);
      information += direction * direction.t() * (1 / static_cast<double>(points.size()));
      pull += direction / (cv::norm(point) * static_cast<double>(points.size()));
    }
    plane = at_near_foliage(
        cv::normalize((information + along_way * 0.1).solve(pull, cv::DECOMP_CHOLESKY)));
  }
  return plane;
}

}  // namespace

std::vector<cv::Vec3d> foliage_planes(const std::vector<KeyframePose>& keyframes) {
  constexpr std::size_t kReach = 16;
  constexpr std::size_t kStride = 4;
  std::vector<cv::Vec3d> planes;
  for (std::size_t i = 0; i < keyframes.size(); i += kStride) {
    const std::size_t first = i - std::min(i, kReach);
    const cv::Vec3d plane = fit_plane(std::span(keyframes).subspan(
        first, std::min(i + kStride + kReach, keyframes.size()) - first));
    planes.resize(std::min(i + kStride, keyframes.size()), plane);
  }
  return planes;
}

std::optional<double> foliage_distance_mm(const std::vector<Path>& paths) {
  constexpr std::size_t kFramesOfAPath = 30;
  Weighted distances;
  for (const Path& path : paths) {
    for (std::size_t i = 0; i < path.viewpoints.size();
         i += path.viewpoints.size() / kFramesOfAPath + 1) {
      const Viewpoint& viewpoint = path.viewpoints[i];
      const cv::Mat_<std::uint8_t> depth = viewpoint.frame->coarse_depth;
      const cv::Size2d size = viewpoint.frame->size;
      for (int at = 0; at < depth.size().area(); at += 5) {
        const cv::Point sample(at % depth.cols, at / depth.cols);
        if (depth(sample) == 0) continue;
        const cv::Point2d pixel((sample.x + 0.5) * size.width / depth.cols,
                                (sample.y + 0.5) * size.height / depth.rows);
        distances.add(std::abs(
            (viewpoint.pose.rotation() *
             cv::Vec3d(path.lens.back_project(pixel, depth(sample) * kCoarseDepthStepMm)))[1]));
      }
    }
  }
  return distances.quantile(kNearShare);
}

}  // namespace lyco
