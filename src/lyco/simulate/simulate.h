#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/simulate/rigs.h"
#include "lyco/simulate/truth.h"

namespace lyco::sim {

enum class RunFormat : std::uint8_t {
  kFrames,  ///< frames.csv, rig.toml, colour JPEG and 16-bit depth PNG.
  kPaper,   ///< TIFF files named as the paper's are, with 8-bit depth pictures.
  kVideo,   ///< A video of each pass from the rig's first camera, carried by hand.
};

struct SimulateOptions {
  fs::path out;
  std::string rig = "paper";         ///< As `load_rig` takes it.
  std::vector<std::string> cameras;  ///< Those of the rig to use; none for all.
  RunFormat format = RunFormat::kFrames;
  GreenhouseOptions greenhouse;
  DriveOptions drive;
  DetectionFaults faults;
  double mount_error_deg = 0;
  bool daylight = false;
  HandOptions hand;  ///< These two are for a video.
  PhoneOptions phone;
};

struct Simulated {
  std::size_t pictures = 0;
  std::vector<TruePlot> plots;
  std::vector<TrueFruit> visible;
};

/// Grows a greenhouse, drives through it, and writes the run with its truth.
Simulated simulate(const SimulateOptions& options, Progress& progress);

}  // namespace lyco::sim
