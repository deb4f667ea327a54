#include "lyco/simulate/rigs.h"

#include <vector>

#include "lyco/core/error.h"
#include "lyco/io/rig_file.h"

namespace lyco::sim {
namespace {

/// A mast of level RealSense D435, each named by its height.
Rig mast(const std::vector<int>& heights_mm) {
  Rig rig;
  for (const int height : heights_mm) {
    rig.cameras.push_back({.name = fmt::format("{:04}", height),
                           .width = 1280,
                           .height = 720,
                           .fx = 920,
                           .fy = 920,
                           .cx = 639.5,
                           .cy = 359.5,
                           .position_mm = {0, 0, 1.0 * height},
                           .foreground_mm = 900});
  }
  return rig;
}

void require_usable(const Camera& camera) {
  constexpr int kMinSide = 32;
  constexpr int kMaxSide = 4096;
  if (image_size_of(camera).empty() || !lens_of(camera)) {
    throw Error("needs width, height, fx, fy, cx and cy to be simulated");
  }
  const auto [shorter, longer] = std::minmax(camera.width, camera.height);
  if (shorter < kMinSide || longer > kMaxSide) {
    throw Error("must have {} to {} pixels a side to be simulated", kMinSide, kMaxSide);
  }
  if (std::abs(trolley_from_camera(camera).rotation()(1, 2)) < 0.1) {
    throw Error("looks at neither side of the aisle; turn it towards a row");
  }
}

}  // namespace

Rig load_rig(const std::string& name_or_file) {
  if (name_or_file == "paper") return mast({930, 1630, 2300, 3000});
  if (name_or_file == "overlapping") return mast({930, 1180, 1430, 1680});
  if (!fs::exists(name_or_file)) {
    throw Error("{}: is neither a file nor a built-in rig (paper, overlapping)", name_or_file);
  }
  Rig rig = read_rig(name_or_file);
  for (const Camera& camera : rig.cameras) {
    within(fmt::format("{}: camera \"{}\"", name_or_file, camera.name),
           [&] { require_usable(camera); });
  }
  return rig;
}

}  // namespace lyco::sim
