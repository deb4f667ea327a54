#pragma once

#include <array>
#include <deque>
#include <map>
#include <set>
#include <vector>

#include "lyco/tracking/landmark.h"

namespace lyco {

/// The fruit that one camera has seen, frame by frame. Its axes start as the row's, and then follow
/// the fruit wherever the odometry drifts, so a camera that comes back finds them where it left
/// them. A frame's cost does not grow with the frames before it.
class FruitMap {
 public:
  /// For a ray of the last frame.
  struct Match {
    Ray ray;  ///< In the map's axes.
    int landmark = 0;
    double misfit = 0;  ///< 0 for the first view.
  };

  /// Takes the path's next viewpoint.
  std::vector<Match> add(const Path& path, const Viewpoint& viewpoint);

  /// Map from camera, at the last frame.
  const cv::Affine3d& pose() const { return pose_; }
  const Landmark& landmark(int number) const { return entries_[number].landmark; }

 private:
  using Cell = std::array<int, 3>;

  struct Entry {
    Landmark landmark;
    int views = 1;
    int last_frame = 0;
    Cell cell{};  ///< Where the camera was then.
  };

  void move_to(const Viewpoint& viewpoint);
  std::vector<int> landmarks_near(const Cell& cell);
  double guess_distance(const Ray& ray, const cv::Vec3d& row_plane);

  std::deque<Entry> entries_;
  std::map<Cell, std::set<int>> by_cell_;
  int frames_ = 0;
  cv::Affine3d pose_;
  cv::Affine3d last_odometry_;
  double radius_sum_ =
      0;  ///< Fading sums, for the radius of a typical fruit, were it in the near row.
  double radius_weight_ = 0;
};

}  // namespace lyco
