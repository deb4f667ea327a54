#include <ceres/ceres.h>
#include <ceres/rotation.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "lyco/core/statistics.h"
#include "lyco/tracking/pose/modules/entries.h"

namespace lyco {
namespace {

/// A corner's standard error, in units of the image's long side.
constexpr double kCornerError = 0.6 / kTrackedLongSide;
constexpr int kWindow = 8;
constexpr int kWindowStride = 4;

using Pose =
    std::array<double, 6>;  ///< World from camera: an angle-axis rotation, then the centre.
using Lens = std::array<double, 2>;  ///< The focal length and the division term.

/// A corner, at some inverse depth along its ray from its first keyframe, against where a later
/// keyframe has it.
struct Reprojection {
  cv::Point2f anchored;
  cv::Point2f seen;

  template <typename T, typename L>
  bool residual(const T* anchor, const T* pose, const T* inverse_depth, const L* lens,
                T* error) const {
    const L x = static_cast<double>(anchored.x) / lens[0];
    const L y = static_cast<double>(anchored.y) / lens[0];
    const L z = 1.0 + lens[1] * (x * x + y * y);
    const L length = sqrt(x * x + y * y + z * z);
    const std::array ray{T(x / length), T(y / length), T(z / length)};
    std::array<T, 3> way;
    ceres::AngleAxisRotatePoint(anchor, ray.data(), way.data());
    for (int i = 0; i < 3; ++i) way[i] += *inverse_depth * (anchor[3 + i] - pose[3 + i]);
    const std::array back{-pose[0], -pose[1], -pose[2]};
    std::array<T, 3> point;
    ceres::AngleAxisRotatePoint(back.data(), way.data(), point.data());
    const T root =
        point[2] * point[2] - 4.0 * lens[1] * (point[0] * point[0] + point[1] * point[1]);
    const T depth = (point[2] + sqrt(fmax(root, 1e-6))) / 2.0;
    const T scale = lens[0] / fmax(depth, 1e-3);
    error[0] = (point[0] * scale - static_cast<double>(seen.x)) / kCornerError;
    error[1] = (point[1] * scale - static_cast<double>(seen.y)) / kCornerError;
    return true;
  }

  template <typename T>
  bool operator()(const T* anchor, const T* pose, const T* inverse_depth, const T* lens,
                  T* error) const {
    return residual(anchor, pose, inverse_depth, lens, error);
  }
};

/// With fewer unknowns, its derivatives cost less.
struct KnownLensReprojection {
  Reprojection corner;
  Lens lens;

  template <typename T>
  bool operator()(const T* anchor, const T* pose, const T* inverse_depth, T* error) const {
    return corner.residual(anchor, pose, inverse_depth, lens.data(), error);
  }
};

/// It decides only what the corners leave open, such as turning against moving under a long lens.
struct SmallMove {
  double inverse_depth;

  template <typename T>
  bool operator()(const T* before, const T* after, T* error) const {
    constexpr double kTurnRad = 0.02;
    constexpr double kShift = 0.3;
    for (int i = 0; i < 6; ++i)
      error[i] = (after[i] - before[i]) * (i < 3 ? 1 / kTurnRad : inverse_depth / kShift);
    return true;
  }
};

struct Prior {
  double mean;
  double error;
  int index = 0;

  template <typename T>
  bool operator()(const T* values, T* off) const {
    *off = (values[index] - mean) / error;
    return true;
  }
};

/// Returns the cost that is left.
double solve(ceres::Problem& problem, int iterations, double tolerance) {
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_SCHUR;
  options.max_num_iterations = iterations;
  options.function_tolerance = tolerance;
  options.logging_type = ceres::SILENT;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  return summary.final_cost;
}

/// The poses and corners of one shot.
class Bundle {
 public:
  Bundle(std::span<const std::span<const Corner>> keyframes, const Lens& lens)
      : lens_(lens), poses_(keyframes.size()), seen_in_(keyframes.size()) {
    std::unordered_map<int, Point> by_id;
    for (int frame = 0; frame < std::ssize(keyframes); ++frame) {
      for (const Corner& corner : keyframes[frame])
        by_id.try_emplace(corner.id, Point{frame}).first->second.track.push_back(corner.at);
    }
    for (int frame = 0; frame < std::ssize(keyframes); ++frame) {
      for (const Corner& corner : keyframes[frame]) {
        Point& point = by_id.at(corner.id);
        if (point.anchor != frame || point.track.size() < 2) continue;
        for (std::size_t i = 0; i < point.track.size(); ++i)
          seen_in_[frame + i].push_back(static_cast<int>(points_.size()));
        points_.push_back(std::move(point));
      }
    }
  }

  void run() {
    const int count = static_cast<int>(poses_.size());
    for (int frame = 1; frame < count; ++frame) {
      start(frame);
      adjust(frame, frame, ceres::HuberLoss(1.5), 5);
      if (frame < kWindowStride || frame % kWindowStride == 0 || frame + 1 == count)
        adjust_window(std::max(frame - kWindow + 1, 1), frame);
    }
  }

  /// Adds the poses `first` to `last`, with the corners that they see. A `lens` is estimated too.
  void add_to(ceres::Problem& problem, int first, int last, ceres::LossFunction* loss,
              Lens* lens = nullptr) {
    // Two keyframes that stay as they are hold the scale.
    const int first_seen = std::max(first - (first == last ? 1 : 2), 1);
    for (int frame = first; frame <= last; ++frame) {
      problem.AddResidualBlock(
          new ceres::AutoDiffCostFunction<SmallMove, 6, 6, 6>(new SmallMove{typical_}), nullptr,
          poses_[frame - 1].data(), poses_[frame].data());
      for (const int index : seen_in_[frame]) {
        Point& point = points_[index];
        if (point.anchor == frame || problem.HasParameterBlock(&point.inverse_depth)) continue;
        problem.AddResidualBlock(new ceres::AutoDiffCostFunction<Prior, 1, 1>(
                                     new Prior(depth_prior(point, first == last))),
                                 nullptr, &point.inverse_depth);
        for (int at = std::max(first_seen, point.anchor + 1); at <= std::min(last, point.last());
             ++at)
          add_view(problem, point, at, loss, lens);
        if (point.anchor < first && problem.HasParameterBlock(poses_[point.anchor].data()))
          problem.SetParameterBlockConstant(poses_[point.anchor].data());
      }
    }
    for (int frame = first_seen - 1; frame < first; ++frame) {
      if (problem.HasParameterBlock(poses_[frame].data()))
        problem.SetParameterBlockConstant(poses_[frame].data());
    }
  }

  int size() const { return static_cast<int>(poses_.size()); }

  std::vector<KeyframePose> result() const {
    std::vector<KeyframePose> result;
    for (int frame = 0; frame < size(); ++frame) {
      KeyframePose& keyframe = result.emplace_back(pose_at(frame));
      for (const int index : seen_in_[frame]) {
        const cv::Vec3d way = way_to(points_[index], frame);
        keyframe.corners.emplace_back(way * (points_[index].inverse_depth / way.dot(way)));
      }
    }
    return result;
  }

 private:
  struct Point {
    int anchor = 0;
    std::vector<cv::Point2f> track;  ///< In the keyframes from its anchor on.
    double inverse_depth = 1;

    int last() const { return anchor + static_cast<int>(track.size()) - 1; }
  };

  /// A new pose is found as if the foliage were nearly flat. Later the corners are mostly just held
  /// back, since to draw far ones near would make the scale drift.
  Prior depth_prior(const Point& point, bool for_new_pose) const {
    if (for_new_pose) return {typical_, 0.6 * typical_};
    return {std::lerp(typical_, point.inverse_depth, 0.7), 1.5 * typical_};
  }

  cv::Affine3d pose_at(int frame) const {
    return {cv::Vec3d(poses_[frame].data()), cv::Vec3d(&poses_[frame][3])};
  }

  /// In units of its distance from its anchor.
  cv::Vec3d way_to(const Point& point, int frame) const {
    const cv::Point2d plain = cv::Point2d(point.track.front()) / lens_[0];
    const cv::Vec3d ray =
        cv::normalize(cv::Vec3d(plain.x, plain.y, 1 + lens_[1] * plain.dot(plain)));
    cv::Vec3d way;
    ceres::AngleAxisRotatePoint(poses_[point.anchor].data(), ray.val, way.val);
    return way + point.inverse_depth *
                     (cv::Vec3d(&poses_[point.anchor][3]) - cv::Vec3d(&poses_[frame][3]));
  }

  /// New corners start as far away as the known ones, and the camera as if it moved sideways.
  void start(int frame) {
    std::vector<double> known;
    std::array<std::vector<double>, 2> flow;
    for (const int index : seen_in_[frame]) {
      Point& point = points_[index];
      if (point.anchor == frame) continue;
      const cv::Point2f move =
          point.track[frame - point.anchor] - point.track[frame - point.anchor - 1];
      flow[0].push_back(move.x);
      flow[1].push_back(move.y);
    }
    for (const int index : seen_in_[frame - 1]) {
      const Point& point = points_[index];
      if (point.anchor < frame - 1)
        known.push_back(point.inverse_depth / cv::norm(way_to(point, frame - 1)));
    }
    // The pull towards 1 keeps the scale from running away where nothing measures it.
    typical_ =
        std::pow(std::max(median(std::move(known)).value_or(typical_), 0.5 * typical_), 0.998);
    for (const int index : seen_in_[frame - 1]) {
      if (points_[index].anchor == frame - 1) points_[index].inverse_depth = typical_;
    }
    const cv::Vec3d sideways(median(flow[0]).value_or(0), median(flow[1]).value_or(0), 0);
    const cv::Vec3d centre = pose_at(frame - 1) * (sideways / (-lens_[0] * typical_));
    poses_[frame] = poses_[frame - 1];
    std::ranges::copy(centre.val, &poses_[frame][3]);
  }

  void add_view(ceres::Problem& problem, Point& point, int frame, ceres::LossFunction* loss,
                Lens* lens) {
    const Reprojection corner{point.track.front(), point.track[frame - point.anchor]};
    std::vector blocks{poses_[point.anchor].data(), poses_[frame].data(), &point.inverse_depth};
    if (lens == nullptr) {
      problem.AddResidualBlock(new ceres::AutoDiffCostFunction<KnownLensReprojection, 2, 6, 6, 1>(
                                   new KnownLensReprojection{corner, lens_}),
                               loss, blocks);
      return;
    }
    blocks.push_back(lens->data());
    problem.AddResidualBlock(
        new ceres::AutoDiffCostFunction<Reprojection, 2, 6, 6, 1, 2>(new Reprojection(corner)),
        loss, blocks);
  }

  template <typename Loss>
  double adjust(int first, int last, Loss&& loss, int iterations) {
    ceres::Problem problem({.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP,
                            .disable_all_safety_checks = true});
    add_to(problem, first, last, &loss);
    const double cost = solve(problem, iterations, 3e-3);
    for (int frame = first; frame <= last; ++frame) {
      for (const int index : seen_in_[frame])
        points_[index].inverse_depth = std::max(points_[index].inverse_depth, 0.02 * typical_);
    }
    return cost;
  }

  /// A short move to the left, with a turn, looks much like one to the right past a scene whose
  /// near and far are swapped. No small step leads from one to the other, so both are tried.
  void adjust_window(int first, int last) {
    const int iterations = last <= kWindow ? 10 : 4;
    const double cost = adjust(first, last, ceres::CauchyLoss(2), iterations);
    const std::vector<Pose> poses(poses_.begin() + first, poses_.begin() + last + 1);
    std::map<int, double> inverse_depths;
    const cv::Affine3d base = pose_at(first - 1);
    for (int frame = first; frame <= last; ++frame) {
      const cv::Affine3d pose = pose_at(frame);
      const cv::Vec3d ahead = pose.rotation() * cv::Vec3d(0, 0, 1);
      const cv::Vec3d axis = ahead.cross(pose.translation() - base.translation());
      const cv::Affine3d mirrored(cv::Affine3d(2 * typical_ * axis).rotation() * pose.rotation(),
                                  pose.translation() - 2 * axis.cross(ahead));
      std::ranges::copy(mirrored.rvec().val, poses_[frame].data());
      std::ranges::copy(mirrored.translation().val, &poses_[frame][3]);
      for (const int index : seen_in_[frame]) inverse_depths[index] = points_[index].inverse_depth;
    }
    for (const auto& [index, inverse] : inverse_depths)
      points_[index].inverse_depth = std::max(2 * typical_ - inverse, 0.2 * typical_);
    if (adjust(first, last, ceres::CauchyLoss(2), iterations) < cost) return;
    std::ranges::copy(poses, poses_.begin() + first);
    for (const auto& [index, inverse] : inverse_depths) points_[index].inverse_depth = inverse;
  }

  Lens lens_;
  std::vector<Pose> poses_;
  std::vector<Point> points_;
  std::vector<std::vector<int>> seen_in_;  ///< For each keyframe, its points.
  double typical_ = 1;                     ///< The median inverse depth of late.
};

/// From a few stretches of the longest shot, which are adjusted together.
Lens calibrate(const Shot& shot, Lens lens) {
  constexpr std::size_t kStretches = 3;
  constexpr std::size_t kStretchLength = 14;
  const std::size_t length = std::min(shot.size(), kStretchLength);
  if (length < 4) return lens;
  const std::size_t count = std::min(kStretches, shot.size() / length);
  std::vector<Bundle> bundles;
  bundles.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    bundles.emplace_back(
        std::span(shot).subspan((2 * i + 1) * (shot.size() - length) / (2 * count), length), lens);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) { bundles[i].run(); });

  ceres::CauchyLoss loss(3);
  ceres::Problem problem({.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP});
  for (Bundle& bundle : bundles) bundle.add_to(problem, 1, bundle.size() - 1, &loss, &lens);
  const VideoLens usual;
  for (const Prior& prior :
       {Prior{usual.focal, 0.3 * usual.focal, 0}, Prior{usual.division, 0.15, 1}})
    problem.AddResidualBlock(new ceres::AutoDiffCostFunction<Prior, 1, 2>(new Prior(prior)),
                             nullptr, lens.data());
  solve(problem, 25, 3e-4);
  // From a fisheye of about 160 degrees to a long zoom, and with a hint of pincushion at most.
  const double focal = std::clamp(lens[0], 0.35, 3.0);
  return {focal, std::clamp(lens[1] * square(focal / lens[0]), -0.5, 0.05)};
}

}  // namespace
}  // namespace lyco

void lyco_adjust(const std::vector<lyco::Shot>& shots, bool lens_is_known,
                 lyco::Odometry& odometry) {
  lyco::Lens lens{odometry.lens.focal, odometry.lens.division};
  // The second round starts from poses that a nearly right lens gave.
  for (int round = 0; round < (lens_is_known ? 0 : 2); ++round)
    lens = lyco::calibrate(*std::ranges::max_element(shots, {}, &lyco::Shot::size), lens);
  odometry.lens = {lens[0], lens[1]};
  for (const lyco::Shot& shot : shots) {
    lyco::Bundle bundle(shot, lens);
    bundle.run();
    odometry.shots.push_back(bundle.result());
  }
}
