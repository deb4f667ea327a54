#include "lyco/pipeline/depth_check.h"

#include <fmt/format.h>

#include "lyco/core/text.h"
#include "lyco/measure/depth_filter.h"

namespace lyco {
void DepthCheck::add(const FrameResult& result) {
  const Camera& camera = result.frame.camera;
  const bool filtered = result.has_depth && (camera.foreground_mm || camera.foreground_intensity);
  for (const Detection& measured : result.detections) {
    if (filtered && !measured.foreground) ++untested_;
    if (!measured.depth_mm) continue;
    Tally& tally = by_camera_[camera.name];
    ++tally.count;
    if (*measured.depth_mm < kNearestFruitMm) ++tally.too_near;
    if (*measured.depth_mm > kFarthestFruitMm) ++tally.too_far;
  }
}

std::vector<std::string> DepthCheck::warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [name, tally] : by_camera_) {
    const bool near = 2 * tally.too_near > tally.count;
    if (!near && 2 * tally.too_far <= tally.count) continue;
    warnings.push_back(fmt::format(
        "The median distance of the fruit{} is {} {} mm, which is implausible. Check the depth "
        "unit: depth_unit_mm in the rig for 16-bit depth, and metres for float depth.",
        name.empty() ? "" : fmt::format(" from camera \"{}\"", name), near ? "under" : "over",
        near ? kNearestFruitMm : kFarthestFruitMm));
  }
  if (untested_ > 0) {
    warnings.push_back(fmt::format("{} had no depth reading, and passed the depth filter untested.",
                                   counted(untested_, "sighting")));
  }
  return warnings;
}

}  // namespace lyco
