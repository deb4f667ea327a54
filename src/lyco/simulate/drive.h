#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/camera.h"
#include "lyco/simulate/hand.h"

namespace lyco::sim {

inline constexpr std::size_t kMaxExposures = 1'000'000;

/// Which faces the rig's first camera is driven past. The trolley stands turned round for a face
/// that the camera would otherwise have its back to.
enum class Faces : std::uint8_t { kRight, kBoth, kAlternate };

/// Each face is driven the opposite way to the one before. Waits and reversals are counted per
/// pass.
struct DriveOptions {
  double step_mm = 100;
  Faces faces = Faces::kRight;
  int waits = 0;                 ///< Each lasts eight steps, or by hand a second and a half.
  int reversals = 0;             ///< Each goes back 600 mm.
  double slip = 0;               ///< The share of the reported way that the trolley does not move.
  double position_noise_mm = 0;  ///< The deviation of each reported position.
  double sway_deg = 0.1;         ///< The deviation of the mast's lean, which no file reports.
  std::string dropped_camera;    ///< It takes no pictures in the middle third of each pass.
  int passes = 1;                ///< Along each face, all from the same end.
  double zero_shift_mm = 0;      ///< Added to the reported positions anew with each later pass.
  std::optional<HandOptions> hand;  ///< The rig's first camera is carried, and takes a video.
};

/// One picture that a camera takes.
struct Exposure {
  int camera = 0;  ///< Into the rig's cameras.
  int row = 0;
  Side side = Side::kRight;
  int heading = 1;
  double time_s = 0;  ///< Since the drive began.
  double true_position_mm = 0;
  double reported_position_mm = 0;
  cv::Affine3d row_from_camera;  ///< The true pose.
  int pass = 0;                  ///< Of those along this face.
  int frame = 0;                 ///< Of the pass's video.
  /// How fast a carried camera turns and moves, in its own axes.
  cv::Vec3d radians_per_s;
  cv::Vec3d mm_per_s;
};

/// In the order taken. A camera that faces no row, in an outer aisle, takes none.
std::vector<Exposure> plan_drive(const GreenhouseOptions& greenhouse, const Rig& rig,
                                 const DriveOptions& options);

}  // namespace lyco::sim
