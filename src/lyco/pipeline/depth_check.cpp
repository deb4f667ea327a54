#include "lyco/pipeline/depth_check.h"

#include <fmt/format.h>

#include "lyco/core/text.h"

namespace lyco {

void DepthCheck::add(const FrameResult& result) {
  const Camera& camera = result.frame.camera;
  if (!result.has_depth && !is_unfit(result.depth_fit)) return;
  Tally& tally = by_camera_[camera.name];
  ++tally.frames;
  if (is_unfit(result.depth_fit)) {
    if (!result.failure) ++tally.unfit[result.depth_fit];
  } else if (camera.foreground_mm || camera.foreground_intensity) {
    for (const Detection& one : result.detections) {
      ++tally.filtered;
      if (!one.foreground && !one.depth_mm) ++tally.untested;
    }
  }
}

std::vector<std::string> DepthCheck::warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [name, tally] : by_camera_) {
    const std::string camera = name.empty() ? "" : fmt::format(" from camera \"{}\"", name);
    for (const auto& [unfit, frames] : tally.unfit) {
      // In a long run, a few frames with false detections alone look like that too.
      if (20 * frames < tally.frames) continue;
      warnings.push_back(fmt::format("The depth of {} of {}{} was not used: {}.", frames,
                                     counted(tally.frames, "image"), camera,
                                     fault_of(unfit).message()));
    }
    if (2 * tally.untested <= tally.filtered) continue;
    warnings.push_back(fmt::format(
        "{} of {}{} had no depth reading, so they may be of the row behind. Check that the depth "
        "camera works at this distance and in this light.",
        tally.untested, counted(tally.filtered, "sighting"), camera));
  }
  return warnings;
}

}  // namespace lyco
