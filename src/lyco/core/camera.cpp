#include "lyco/core/camera.h"

#include <algorithm>
#include <numbers>

#include "lyco/core/error.h"

namespace lyco {
namespace {

cv::Matx33d turn(const cv::Vec3d& axis, double degrees) {
  return cv::Affine3d(axis * (degrees * std::numbers::pi / 180)).rotation();
}

}  // namespace

cv::Affine3d Camera::trolley_from_camera() const {
  const cv::Matx33d unrotated(1, 0, 0, 0, 0, 1, 0, -1, 0);
  return {turn({0, 0, 1}, rotation_deg.yaw) * turn({1, 0, 0}, rotation_deg.pitch) *
              turn({0, 1, 0}, rotation_deg.roll) * unrotated,
          cv::Vec3d(position_mm)};
}

const Camera* Rig::find(std::string_view name) const {
  const auto camera = std::ranges::find(cameras, name, &Camera::name);
  return camera == cameras.end() ? nullptr : &*camera;
}

const Camera& Rig::at(std::string_view name) const {
  if (const Camera* camera = find(name)) return *camera;
  throw Error("the rig has no camera \"{}\", only {}", name, names());
}

std::string Rig::names() const {
  std::string text;
  for (const Camera& camera : cameras) {
    text += fmt::format("{}\"{}\"", text.empty() ? "" : ", ", camera.name);
  }
  return text;
}

}  // namespace lyco
