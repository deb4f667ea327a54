#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "lyco/tracking/pairing.h"

namespace lyco {

/// The tracks on one face of one row, in coordinates that the fruit themselves keep consistent.
class FaceMap {
 public:
  FaceMap(const Plane& plane, Carrier carrier)
      : plane_(plane), carrier_(carrier), odometer_(carrier) {}

  /// Frames that different cameras take at one position are held back, and placed together.
  /// `distance_mm` is about how far from the camera the near row's fruit hang.
  void add(const SurveyFrame& frame, double distance_mm);
  /// Places the frames that were held back.
  void flush();

  const Plane& plane() const { return plane_; }
  const std::vector<Camera>& cameras() const { return cameras_; }
  const std::deque<Viewpoint>& viewpoints() const { return viewpoints_; }
  const std::deque<View>& views() const { return views_; }
  const Viewpoint& viewpoint_of(int view) const { return viewpoints_[views_[view].viewpoint]; }
  const std::deque<Track>& tracks() const { return tracks_; }

 private:
  /// A frame of the stop that is being placed.
  struct Held {
    Viewpoint viewpoint;
    std::vector<View> views;

    void move(const cv::Vec2d& shift);
  };

  int number_of(const Camera& camera);
  void guess_nearness(std::vector<View>& views);
  bool is_stale(const Track& track) const;
  void find_pairs(const std::vector<View>& views, const cv::Vec2d& reach, int first,
                  std::vector<Pair>& pairs);
  void correct_stop();
  void extend_tracks(Held& held);

  Plane plane_;
  Carrier carrier_;
  Odometer odometer_;
  std::vector<Camera> cameras_;
  /// How far each camera's idea of the position has parted from the others'.
  std::vector<cv::Vec2d> camera_drift_;
  std::vector<int> frames_taken_;
  double size_sum_ = 0;  ///< Fading sums, for the typical size of a near fruit.
  double size_weight_ = 0;
  std::vector<Held> stop_;
  std::deque<Viewpoint> viewpoints_;
  std::deque<View> views_;
  std::deque<Track> tracks_;
  std::multimap<double, int> tracks_along_row_;  ///< By where their first view put them.
};

}  // namespace lyco
