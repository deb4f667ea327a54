#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/simulate/truth.h"

namespace lyco::sim {

enum class RunFormat : std::uint8_t {
  kFrames,  ///< frames.csv, rig.toml, colour JPEG and 16-bit depth PNG.
  kPaper,   ///< TIFF files named as the paper's are, with 8-bit depth pictures.
  kVideo,   ///< A video from the rig's first camera, carried by hand along one row.
};

struct SimulateOptions {
  fs::path out;
  std::string rig = "paper";         ///< As `load_rig` takes it.
  std::vector<std::string> cameras;  ///< Those of the rig to use; none for all.
  RunFormat format = RunFormat::kFrames;
  GreenhouseOptions greenhouse;
  DriveOptions drive;
  DetectionFaults faults;
};

struct Simulated {
  std::size_t pictures = 0;
  std::vector<TruePlot> plots;
  std::vector<TrueFruit> visible;
};

/// Grows a greenhouse, drives through it, and writes the run with its truth.
Simulated simulate(const SimulateOptions& options, Progress& progress);

}  // namespace lyco::sim
