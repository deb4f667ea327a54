#include "lyco/api/arguments.h"

#include <fmt/ranges.h>

#include <opencv2/imgproc.hpp>

#include "lyco/core/error.h"
#include "lyco/detect/frames.h"
#include "lyco/formats/image.h"
#include "lyco/formats/rig_file.h"

namespace lyco {
namespace {

using api::Format;

void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(message);
}

/// Turns an Error of `body` into a fault of the argument `name`.
template <typename Body>
void check_argument(const char* name, const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    throw std::invalid_argument(fmt::format("{}: {}", name, error.what()));
  }
}

template <typename Value>
Value choice(const char* option, const std::string& word, const auto& names) {
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return static_cast<Value>(found - names.begin());
  throw std::invalid_argument(
      fmt::format("{} is \"{}\", but can only be: {}", option, word, fmt::join(names, ", ")));
}

cv::Mat view_of(const char* name, const api::Image& image) {
  constexpr std::array kTypes{CV_8UC3, CV_8UC3, CV_16U, CV_32F, CV_8U};
  const int type = kTypes.at(static_cast<std::size_t>(image.format));
  check_argument(name, [&] {
    checked_image_size(image.width, image.height);
    if (image.row_bytes != 0 &&
        (image.row_bytes < std::size_t{1} * image.width * CV_ELEM_SIZE(type) ||
         image.row_bytes % CV_ELEM_SIZE1(type) != 0)) {
      throw Error("a row of {} pixels cannot have {} bytes", image.width, image.row_bytes);
    }
  });
  return {image.height, image.width, type, const_cast<void*>(image.data), image.row_bytes};
}

}  // namespace

FinderOptions own_options(const api::Options& options) {
  require(options.min_score.value_or(0) >= 0 && options.min_score.value_or(0) <= 1,
          "min_score lies from 0 to 1");
  if (options.size && (options.size < kMinNetworkSize || options.size > kMaxNetworkSize)) {
    throw std::invalid_argument(
        fmt::format("size lies from {} to {}", kMinNetworkSize, kMaxNetworkSize));
  }
  require(options.max_detections.value_or(1) >= 1, "max_detections is at least 1");
  require(options.cores >= 1, "cores is at least 1");
  DetectorOptions detector{
      .min_score = options.min_score,
      .size = options.size,
      .max_detections = options.max_detections,
      .precision = choice<Precision>("precision", options.precision, kPrecisionNames),
      .device = choice<Device>("device", options.device, kDeviceNames),
      .cores = std::min(options.cores, cv::getNumberOfCPUs())};
  if (options.tiles) detector.tiles = choice<Tiles>("tiles", *options.tiles, kTilesNames);
  if (options.ripe_by) detector.ripe_by = choice<RipeBy>("ripe_by", *options.ripe_by, kRipeByNames);
  return {.model = options.model, .detector = detector};
}

Camera own_camera(const api::Camera& camera) {
  const auto [x, y, z] = camera.position_mm;
  require(std::isfinite(camera.fx + camera.fy + camera.cx + camera.cy + x + y + z + camera.yaw_deg +
                        camera.pitch_deg + camera.roll_deg + camera.depth_unit_mm),
          "camera: has a number that is not finite");
  require(camera.depth_unit_mm > 0, "camera: depth_unit_mm is above 0");
  require(camera.foreground_mm.value_or(kMinForegroundMm) >= kMinForegroundMm,
          "camera: foreground_mm is too small to be millimetres");
  Camera own{.name = camera.name,
             .position_mm = {x, y, z},
             .rotation_deg = {camera.yaw_deg, camera.pitch_deg, camera.roll_deg},
             .depth_unit_mm = camera.depth_unit_mm,
             .foreground_mm = camera.foreground_mm,
             .foreground_intensity = camera.foreground_intensity};
  if (camera.width != 0 || camera.height != 0) own.size = {camera.width, camera.height};
  if (camera.fx != 0 || camera.fy != 0 || camera.cx != 0 || camera.cy != 0) {
    require(camera.fx > 0 && camera.fy > 0 && camera.cx != 0 && camera.cy != 0,
            "camera: fx, fy, cx and cy go together, in pixels");
    own.intrinsics = {camera.fx, camera.fy, camera.cx, camera.cy};
  }
  return own;
}

Placement own_placement(const api::Place& place) {
  require(std::abs(place.position_mm) < 1e9, "position_mm is no place along a row");
  require(std::abs(place.heading) == 1, "heading is 1 or -1");
  return {place.row, place.side, place.position_mm, place.heading};
}

Pixels own_pixels(const api::Image& colour, const api::Image& depth, const Camera& camera) {
  require(colour.data != nullptr && colour.format <= Format::kBgr8,
          "colour: needs pixels in kRgb8 or kBgr8");
  Pixels pixels{view_of("colour", colour)};
  if (colour.format == Format::kBgr8)
    cv::cvtColor(std::exchange(pixels.colour, {}), pixels.colour, cv::COLOR_BGR2RGB);
  if (depth.data != nullptr) {
    require(depth.format >= Format::kDepth16, "depth: needs one of the depth formats");
    pixels.depth = view_of("depth", depth);
    require(pixels.depth.size() == pixels.colour.size(),
            "depth: has another size than colour; align it to colour");
    if (depth.format == Format::kDepthMetres) pixels.depth = clean_metres(pixels.depth);
  }
  check_argument("the frame", [&] { require_fit(pixels, camera); });
  return pixels;
}

}  // namespace lyco
