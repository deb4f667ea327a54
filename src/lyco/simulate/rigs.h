#pragma once

#include <cstdint>
#include <string>

#include "lyco/core/camera.h"

namespace lyco::sim {

/// `paper`, `overlapping`, or a rig.toml whose cameras each have a size and intrinsics and look at
/// one side of the aisle.
Rig load_rig(const std::string& name_or_file);

/// The rig as it really hangs: each angle is off by between half of `error_deg` and all of it.
Rig mount_badly(Rig rig, double error_deg, std::uint64_t seed);

/// How a hand-held camera differs from the rig's. Zero keeps what the rig has.
struct PhoneOptions {
  double yaw_deg = 0;  ///< These three are added to the rig's.
  double pitch_deg = 0;
  double roll_deg = 0;
  cv::Size size;
  double fov_deg = 0;  ///< From the image's left edge to its right one, whatever the distortion.
  bool fisheye = false;
  double barrel = 0;  ///< Brown's k1, which is negative for a barrel.
  bool rolling_shutter = false;
  bool blur = false;

  bool operator==(const PhoneOptions&) const = default;
};

Camera as_phone(Camera camera, const PhoneOptions& options);

}  // namespace lyco::sim
