#pragma once

#include <vector>

#include "lyco/tracking/path.h"

namespace lyco {

/// A sighting as part of a track.
struct TrackView {
  const Sighting* sighting = nullptr;
  int frame = 0;      ///< The TrackedFrame's index.
  int viewpoint = 0;  ///< Into its path's.
  float misfit = 0;
  float radius_mm = 0;  ///< By this view's size, and the track's distance from it.

  /// What it counts for among the views of its fruit.
  double weight() const { return 1 / (sighting->relative_error * sighting->relative_error); }
};

/// Sightings that are taken to show one thing, and where that is.
struct Track {
  const Path* path = nullptr;  ///< That saw it first, or best.
  cv::Vec3d centre_mm;
  cv::Matx33d covariance;
  double radius_mm = 0;
  double relative_distance_error = 0;
  std::optional<float> red_fraction;
  std::vector<TrackView> views;    ///< One for each frame, by ascending frame.
  std::vector<TrackView> repeats;  ///< Further views in those frames: pieces, or a second class.

  /// How far it hangs from the camera's way, over how far the near foliage does.
  double row_distance = 1;
  /// From how many standpoints it was found, and was not although it lay in plain view. Where a
  /// standpoint has several frames, they share it.
  double found = 0;
  double missed = 0;
  double found_in_a_row = 0;  ///< Of `found`, those that follow a frame in which it was found too.

  double weight() const;
  std::optional<float> mean_red_fraction() const;
  const TrackView& best_view() const;
  /// Takes on the other's views and counts, and stays where it is.
  void absorb(const Track& other);
};

/// Joins the tracks that claim the same space, since two fruit cannot.
void join_overlapping(std::vector<Track>& tracks);

}  // namespace lyco
