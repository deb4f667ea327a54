#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lyco/core/counted.h"
#include "lyco/tracking/path.h"

// Poses from a trolley's reported positions, which the fruit's motion through the images checks and
// steadies.

namespace lyco {

/// One camera's frames on one face of a row, in the order taken.
using Drive = std::vector<const TrackedFrame*>;

/// Frames that are farther apart belong to different passes along the row.
inline constexpr double kPassGapMm = 1000;

/// The sign of y from the camera to the row.
int facing_at(const Place& place, const Camera& camera);

/// Puts frames that were listed in no order into that of their times, or else of their positions.
void order_drive(Drive& drive);

/// Positive if the fruit move as the positions say, and negative if they move the other way.
double heading_votes(const Drive& drive, const Camera& camera);

struct TrolleyPaths {
  std::vector<Path> passes;          ///< Their `row_plane` is left to the caller.
  std::optional<std::string> fault;  ///< How the images contradict the positions.
  std::vector<Doubt> doubts;
  /// How far the fruit hang from the rail, by their parallax, where there is no depth.
  std::optional<double> fruit_distance_mm;
};

TrolleyPaths trolley_paths(const Drive& drive, const Camera& camera,
                           std::optional<double> stated_distance_mm);

/// For frames that come with their poses. A robot knows those better than a few fruit can tell, so
/// the fruit only check their unit and their sense.
TrolleyPaths robot_paths(const Drive& drive, const Camera& camera);

}  // namespace lyco
