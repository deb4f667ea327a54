#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lyco/io/video/footage.h"
#include "lyco/simulate/simulate.h"

namespace lyco::sim {

/// Writes what the cameras and the trolley would record, in one of the formats.
class RunFiles {
 public:
  /// The files and folders of all formats.
  static std::vector<std::string> names();

  RunFiles(fs::path folder, const SimulateOptions& options, const Rig& rig);

  /// Stores the picture of this index, and returns its name. Any thread may call it.
  std::string store(std::size_t index, const Exposure& exposure, const Pixels& pixels) const;
  /// Takes each stored picture, in order.
  void add(const Exposure& exposure, const cv::Mat& colour);
  void commit(const std::vector<TruePlot>& plots);

 private:
  std::string video_name(const Exposure& exposure) const;

  fs::path folder_;
  RunFormat format_;
  const SimulateOptions* options_;
  const Rig* rig_;
  std::vector<Exposure> exposures_;
  std::unique_ptr<VideoWriter> video_;
};

}  // namespace lyco::sim
