#include "lyco/tracking/fruit_map.h"

#include <algorithm>

#include "lyco/core/statistics.h"
#include "lyco/tracking/association.h"

namespace lyco {
namespace {

/// A fruit is looked for while the camera is in or beside the cell from which it was last seen.
constexpr double kCellMm = 700;

/// A landmark that its camera has failed to confirm would only catch other strays.
bool is_stale(int views, int frames_unseen) { return views < 3 && frames_unseen > 10 * views; }

}  // namespace

std::vector<FruitMap::Match> FruitMap::add(const Path& path, const Viewpoint& viewpoint) {
  move_to(viewpoint);
  ++frames_;
  if (viewpoint.frame->sightings.empty()) return {};
  Cell cell{};
  for (int axis = 0; axis < 3; ++axis) cell.at(axis) = cvFloor(pose_.translation()[axis] / kCellMm);
  const std::vector<int> near = landmarks_near(cell);
  std::vector<const Landmark*> landmarks(near.size());
  std::ranges::transform(near, landmarks.begin(),
                         [&](int number) { return &entries_[number].landmark; });

  std::vector<Ray> rays = rays_of(*viewpoint.frame, path, pose_.rotation());
  const auto [correction, covariance] =
      correct_pose(rays, landmarks, pose_.translation(), viewpoint.error);
  const cv::Matx33d turn = cv::Affine3d(cv::Vec3d(correction.val)).rotation();
  pose_ = {turn * pose_.rotation(), pose_.translation() + cv::Vec3d(&correction.val[3])};
  for (Ray& ray : rays) ray.direction = turn * ray.direction;

  std::vector<Match> matches(rays.size(), {.landmark = -1});
  for (const auto& [ray, landmark, prediction, innovation] :
       associate(rays, landmarks, pose_.translation(), covariance)) {
    Entry& entry = entries_[near[landmark]];
    entry.landmark.update(prediction, rays[ray], innovation);
    ++entry.views;
    by_cell_[entry.cell].erase(near[landmark]);
    matches[ray] = {rays[ray], near[landmark], innovation.misfit()};
  }
  const cv::Vec3d row_plane =
      pose_.rotation() * viewpoint.pose.rotation().t() * viewpoint.row_plane;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const double guessed_mm = guess_distance(rays[i], row_plane);
    if (matches[i].landmark < 0) {
      matches[i] = {rays[i], static_cast<int>(entries_.size())};
      entries_.push_back({{rays[i], pose_.translation(), guessed_mm}});
    }
    Entry& entry = entries_[matches[i].landmark];
    entry.landmark.drift(path.image_drift_rad);
    entry.last_frame = frames_;
    entry.cell = cell;
    by_cell_[cell].insert(matches[i].landmark);
  }
  return matches;
}

void FruitMap::move_to(const Viewpoint& viewpoint) {
  const cv::Affine3d odometry(viewpoint.pose.rotation(), viewpoint.odometry_mm);
  pose_ = frames_ == 0 ? odometry : pose_ * last_odometry_.inv(cv::DECOMP_LU) * odometry;
  last_odometry_ = odometry;
}

std::vector<int> FruitMap::landmarks_near(const Cell& cell) {
  std::vector<int> near;
  for (int i = 0; i < 27; ++i) {
    const auto found =
        by_cell_.find({cell[0] + i % 3 - 1, cell[1] + i / 3 % 3 - 1, cell[2] + i / 9 - 1});
    if (found == by_cell_.end()) continue;
    std::erase_if(found->second, [&](int number) {
      return is_stale(entries_[number].views, frames_ - entries_[number].last_frame);
    });
    near.insert(near.end(), found->second.begin(), found->second.end());
  }
  return near;
}

/// A fruit hangs in the near row, unless it looks much smaller than most do there.
double FruitMap::guess_distance(const Ray& ray, const cv::Vec3d& row_plane) {
  constexpr double kFading = 0.99;
  constexpr double kSmallShare = 0.75;
  const double to_row_mm = 1 / std::max(row_plane.dot(ray.direction), 0.2 * cv::norm(row_plane));
  const double radius_mm = ray.size * to_row_mm;
  radius_sum_ = kFading * radius_sum_ + square(ray.size) * radius_mm;
  radius_weight_ = kFading * radius_weight_ + square(ray.size);
  return to_row_mm / std::clamp(radius_mm * radius_weight_ / radius_sum_ / kSmallShare, 0.4, 1.0);
}

}  // namespace lyco
