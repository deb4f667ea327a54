#pragma once

#include <vector>

#include "lyco/core/camera.h"
#include "lyco/io/video/footage.h"

namespace lyco {

struct RecordedFrame {
  double time_s = 0;   ///< Since 1970.
  Pixels pixels;       ///< Either part may be empty. Depth is 16-bit.
  double pause_s = 0;  ///< Of real time before it, by which a recording's duration goes.
  /// Instead of a time since 1970, its stamps are from the camera's own clock, and arrive at
  /// `time_s`.
  std::optional<double> camera_clock_ms;
  double depth_late_ms = 0;             ///< How much later the depth's stamp is than the colour's.
  std::optional<double> depth_unit_mm;  ///< Default: the camera's.
};

/// Writes a RealSense .bag at 30 frames a second. `camera` has a size and intrinsics, which both
/// sensors share; the depth sensor stands `baseline_mm` to the right of the colour sensor.
void write_recording(const fs::path& path, const Camera& camera,
                     const std::vector<RecordedFrame>& frames, double baseline_mm = 0);

}  // namespace lyco
