#include "lyco/core/camera.h"

#include <algorithm>
#include <numbers>

#include "lyco/core/error.h"
#include "lyco/core/image.h"

namespace lyco {
namespace {

cv::Matx33d turn(const cv::Vec3d& axis, double degrees) {
  return cv::Affine3d(axis * (degrees * std::numbers::pi / 180)).rotation();
}

cv::Point2d distort(cv::Point2d p, const std::array<double, 5>& distortion) {
  const auto [k1, k2, p1, p2, k3] = distortion;
  const double r2 = p.dot(p);
  return p * (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) +
         cv::Point2d(2 * p1 * p.x * p.y + p2 * (r2 + 2 * p.x * p.x),
                     p1 * (r2 + 2 * p.y * p.y) + 2 * p2 * p.x * p.y);
}

}  // namespace

cv::Point2d Intrinsics::project(cv::Point3d point) const {
  const double off_axis = point.x * point.x + point.y * point.y;
  const double depth =
      division == 0
          ? point.z
          : (point.z + std::sqrt(std::max(point.z * point.z - 4 * division * off_axis, 0.0))) / 2;
  cv::Point2d plain(point.x / depth, point.y / depth);
  if (distortion != std::array<double, 5>{}) plain = distort(plain, distortion);
  return {fx * plain.x + cx + 0.5, fy * plain.y + cy + 0.5};
}

cv::Point3d Intrinsics::ray(cv::Point2d pixel) const {
  constexpr int kMostRounds = 30;
  const cv::Point2d seen((pixel.x - 0.5 - cx) / fx, (pixel.y - 0.5 - cy) / fy);
  cv::Point2d plain = seen;
  // The distortion has no closed inverse, but it is near enough to none for this to settle.
  for (int round = 0; round < kMostRounds && distortion != std::array<double, 5>{}; ++round) {
    const cv::Point2d miss = seen - distort(plain, distortion);
    plain += miss;
    if (miss.dot(miss) < 1e-14) break;
  }
  return {plain.x, plain.y, 1 + division * plain.dot(plain)};
}

std::optional<Intrinsics> lens_of(const Camera& camera) {
  if (camera.fx == 0) return std::nullopt;
  return Intrinsics{camera.fx, camera.fy, camera.cx, camera.cy, camera.distortion};
}

void set_lens(Camera& camera, const Intrinsics& lens) {
  std::tie(camera.fx, camera.fy, camera.cx, camera.cy) =
      std::tie(lens.fx, lens.fy, lens.cx, lens.cy);
  camera.distortion = lens.distortion;
}

cv::Affine3d trolley_from_camera(const Camera& camera) {
  const cv::Matx33d unrotated(1, 0, 0, 0, 0, 1, 0, -1, 0);
  return {turn({0, 0, 1}, camera.yaw_deg) * turn({1, 0, 0}, camera.pitch_deg) *
              turn({0, 1, 0}, camera.roll_deg) * unrotated,
          cv::Vec3d(camera.position_mm.data())};
}

std::string rotation_line(const Camera& camera) {
  return fmt::format("rotation_deg = {{ yaw = {}, pitch = {}, roll = {} }}", camera.yaw_deg,
                     camera.pitch_deg, camera.roll_deg);
}

std::vector<Field> fields_of(Camera& camera) {
  constexpr double kMaxLengthMm = 100'000;
  // No depth camera sees nearer, and a distance in metres lies below it.
  constexpr double kMinForegroundMm = 50;
  // A field of view of 170 degrees. A focal length in millimetres lies below it.
  const auto focal = [](int side) {
    return Field::Limits{side > 0 ? std::ceil(0.044 * side) : 10, 1e6};
  };
  const auto within_side = [](int side) {
    return Field::Limits{0, 1.0 * (side > 0 ? side : kMaxImageSide)};
  };
  const Field::Limits angle{-360, 360};
  return {
      {"name", &camera.name},
      {"width", &camera.width, "", "", {1, kMaxImageSide}},
      {"height", &camera.height, "", "", {1, kMaxImageSide}},
      {"fx", &camera.fx, "", "pixels", focal(camera.width)},
      {"fy", &camera.fy, "", "pixels", focal(camera.height)},
      {"cx", &camera.cx, "", "pixels", within_side(camera.width)},
      {"cy", &camera.cy, "", "pixels", within_side(camera.height)},
      {"position_mm",
       std::span<double>(camera.position_mm),
       "",
       "x, y, z",
       {-kMaxLengthMm, kMaxLengthMm}},
      {"yaw_deg", &camera.yaw_deg, "", "", angle},
      {"pitch_deg", &camera.pitch_deg, "", "", angle},
      {"roll_deg", &camera.roll_deg, "", "", angle},
      {"depth_unit_mm", &camera.depth_unit_mm, "", "millimetres", {0.01, 100}},
      {"foreground_mm", &camera.foreground_mm, "", "millimetres", {kMinForegroundMm, kMaxLengthMm}},
      {"foreground_intensity", &camera.foreground_intensity, "", "", {0, 254}},
      {"distortion", std::span<double>(camera.distortion), "", "k1, k2, p1, p2, k3", {-10, 10}}};
}

void check_camera(const Camera& camera) {
  check_fields(camera);
  if ((camera.width == 0) != (camera.height == 0))
    throw UsageError("{} is missing; width and height go together",
                     camera.width == 0 ? "width" : "height");
  if (camera.fx == 0 && camera.fy == 0 && camera.cx == 0 && camera.cy == 0) return;
  for (const auto& [name, value] :
       {std::pair("fx", camera.fx), {"fy", camera.fy}, {"cx", camera.cx}, {"cy", camera.cy}}) {
    if (value == 0) throw UsageError("{} is missing; fx, fy, cx and cy go together", name);
  }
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
