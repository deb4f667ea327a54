#include "lyco/simulate/rigs.h"

#include <vector>

#include "lyco/core/error.h"
#include "lyco/core/random.h"
#include "lyco/io/rig_file.h"
#include "lyco/simulate/lens.h"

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

Rig mount_badly(Rig rig, double error_deg, std::uint64_t seed) {
  Random random{seed, 3, 0, 0};
  for (Camera& camera : rig.cameras) {
    for (double* angle : {&camera.yaw_deg, &camera.pitch_deg, &camera.roll_deg}) {
      const double off_deg = error_deg * random.uniform(0.5, 1);
      *angle += random.chance(0.5) ? off_deg : -off_deg;
    }
  }
  return rig;
}

Camera as_phone(Camera camera, const PhoneOptions& options) {
  camera.yaw_deg += options.yaw_deg;
  camera.pitch_deg += options.pitch_deg;
  camera.roll_deg += options.roll_deg;
  if (options.size.empty() && options.fov_deg == 0 && !options.fisheye && options.barrel == 0) {
    return camera;
  }
  const double half_angle = options.fov_deg > 0 ? options.fov_deg * kDegree / 2
                                                : std::atan(camera.width / (2 * camera.fx));
  const cv::Size size = options.size.empty() ? image_size_of(camera) : options.size;
  const double slope = std::tan(half_angle);
  const double edge = options.fisheye ? half_angle : slope * (1 + options.barrel * slope * slope);
  if (1 + 3 * options.barrel * slope * slope <= 0) {
    throw UsageError("--barrel {} folds the image over; take one nearer to 0", options.barrel);
  }
  const double focal = size.width / (2 * edge);
  camera.width = size.width;
  camera.height = size.height;
  set_lens(camera,
           {focal, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0, {options.barrel}});
  within("the camera", [&] { require_usable(camera); });
  return camera;
}

}  // namespace lyco::sim
