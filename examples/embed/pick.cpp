// Says where a gripper would find each fruit of one frame. A drawn ball stands in for the camera.

#include <lyco/lyco.h>

#include <cmath>
#include <iostream>

namespace {

constexpr int kWidth = 640;
constexpr int kHeight = 360;

struct Frame {
  std::vector<std::uint8_t> rgb;
  std::vector<std::uint16_t> depth_mm;
};

/// A red ball of 60 mm, half a metre away.
Frame take_frame() {
  Frame frame;
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const double off = std::hypot(x - 400, y - 180) / 27.6;
      const double bulge = off < 1 ? std::sqrt(1 - off * off) : 0;
      const std::array<double, 3> colour =
          off < 1 ? std::array{110 + 120 * bulge, 20 + 30 * bulge, 20.0}
                  : std::array{40.0, 90.0, 30.0};
      for (const double value : colour) frame.rgb.push_back(static_cast<std::uint8_t>(value));
      frame.depth_mm.push_back(static_cast<std::uint16_t>(off < 1 ? 500 - 30 * bulge : 800));
    }
  }
  return frame;
}

}  // namespace

int main() try {
  namespace api = lyco::api;
  const api::Detector detector;
  api::Camera camera;
  camera.fx = camera.fy = 460;
  camera.cx = 319.5;
  camera.cy = 179.5;

  const Frame frame = take_frame();
  const api::Image colour{frame.rgb.data(), kWidth, kHeight, api::Format::kRgb8};
  const api::Image depth{frame.depth_mm.data(), kWidth, kHeight, api::Format::kDepth16};
  for (const api::Fruit& fruit : detector.detect(colour, depth, camera)) {
    if (!fruit.centre_mm) continue;
    const auto [x, y, z] = *fruit.centre_mm;
    std::cout << fruit.class_name << " fruit at " << x << ", " << y << ", " << z << " mm\n";
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
