#include "lyco/formats/rig_file.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/formats/image.h"

namespace lyco {
namespace {

using Keys = std::initializer_list<std::string_view>;

constexpr std::uintmax_t kMaxRigBytes = 1 << 16;
constexpr double kMaxLengthMm = 100'000;
/// A field of view of 170 degrees. A focal length in millimetres lies below it.
constexpr double kMinFocalPerSide = 0.044;

template <typename... Args>
[[noreturn]] void refuse(const toml::node& node, fmt::format_string<Args...> format,
                         Args&&... args) {
  throw Error("line {}: {}", node.source().begin.line,
              fmt::format(format, std::forward<Args>(args)...));
}

void require_known(const toml::table& table, Keys known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) == 0) {
      refuse(value, "\"{}\" is not a key here; the keys are {}", key.str(), fmt::join(known, ", "));
    }
  }
}

/// Whether the table has `keys`, which go together.
bool has_all(const toml::table& table, Keys keys) {
  const auto present = [&](std::string_view key) { return table.contains(key); };
  if (std::ranges::none_of(keys, present)) return false;
  for (const std::string_view key : keys) {
    if (!present(key)) refuse(table, "{} is missing; {} go together", key, fmt::join(keys, ", "));
  }
  return true;
}

double number(const toml::node& node, std::string_view key, double low, double high) {
  const double value = node.is_number() ? node.value_or(std::nan("")) : std::nan("");
  if (value >= low && value <= high) return value;
  refuse(node, "{} must be a number from {:g} to {:g}{}", key, low, high,
         node.is_string() ? ", without quotes" : "");
}

std::optional<double> number_at(const toml::table& table, std::string_view key, double low,
                                double high) {
  if (!table.contains(key)) return std::nullopt;
  return number(table.at(key), key, low, high);
}

int side(const toml::table& table, std::string_view key) {
  const double pixels = number(table.at(key), key, 1, kMaxImageSide);
  if (pixels != std::floor(pixels)) refuse(table.at(key), "{} must be a whole number", key);
  return static_cast<int>(pixels);
}

Intrinsics intrinsics_of(const toml::table& table, std::optional<cv::Size> size) {
  if (!size) refuse(table, "width and height are missing; intrinsics hold for one image size");
  const auto focal = [&](std::string_view key, int pixels) {
    return number(table.at(key), fmt::format("{}, in pixels,", key),
                  std::ceil(kMinFocalPerSide * pixels), 1e6);
  };
  return {focal("fx", size->width), focal("fy", size->height),
          number(table.at("cx"), "cx", 0, size->width),
          number(table.at("cy"), "cy", 0, size->height)};
}

cv::Point3d position_of(const toml::node& node) {
  const toml::array* list = node.as_array();
  if (list == nullptr || list->size() != 3) refuse(node, "position_mm must be [x, y, z]");
  const auto along = [&](std::size_t axis) {
    return number(list->at(axis), "each part of position_mm", -kMaxLengthMm, kMaxLengthMm);
  };
  return {along(0), along(1), along(2)};
}

Rotation rotation_of(const toml::node& node) {
  const toml::table* angles = node.as_table();
  if (angles == nullptr) refuse(node, "rotation_deg must be {{ yaw = 0, pitch = 0, roll = 0 }}");
  require_known(*angles, {"yaw", "pitch", "roll"});
  const auto angle = [&](const char* key) {
    return number_at(*angles, key, -360, 360).value_or(0);
  };
  return {angle("yaw"), angle("pitch"), angle("roll")};
}

Camera camera_in(const toml::table& table) {
  require_known(table, {"name", "width", "height", "fx", "fy", "cx", "cy", "position_mm",
                        "rotation_deg", "depth_unit_mm", "foreground_mm", "foreground_intensity"});
  Camera camera{.name = std::string(trim(table["name"].value_or(std::string())))};
  if (camera.name.empty()) refuse(table, "this camera needs a name, in quotes: name = \"0930\"");
  if (has_all(table, {"width", "height"})) {
    camera.size = {side(table, "width"), side(table, "height")};
  }
  if (has_all(table, {"fx", "fy", "cx", "cy"})) {
    camera.intrinsics = intrinsics_of(table, camera.size);
  }
  if (const toml::node* node = table.get("position_mm")) camera.position_mm = position_of(*node);
  if (const toml::node* node = table.get("rotation_deg")) camera.rotation_deg = rotation_of(*node);
  camera.depth_unit_mm = number_at(table, "depth_unit_mm", 0.01, 100).value_or(1);
  camera.foreground_mm = number_at(table, "foreground_mm", kMinForegroundMm, kMaxLengthMm);
  camera.foreground_intensity = number_at(table, "foreground_intensity", 0, 254);
  return camera;
}

Rig rig_in(const toml::table& root) {
  const toml::array* cameras = root["camera"].as_array();
  if (cameras == nullptr || !cameras->is_array_of_tables()) {
    throw Error("has no camera; start each with the line [[camera]]");
  }
  require_known(root, {"camera"});
  Rig rig;
  for (const toml::node& node : *cameras) {
    Camera camera = camera_in(*node.as_table());
    if (rig.find(camera.name) != nullptr) {
      refuse(node, "a second camera is named \"{}\"; give each its own name", camera.name);
    }
    rig.cameras.push_back(std::move(camera));
  }
  return rig;
}

std::string camera_text(const Camera& camera) {
  std::ostringstream name;
  name << toml::toml_formatter(toml::value(camera.name), toml::format_flags::allow_unicode_strings);
  std::string text = fmt::format("[[camera]]\nname = {}\n", name.str());
  if (const auto& size = camera.size) {
    text += fmt::format("width = {}\nheight = {}\n", size->width, size->height);
  }
  if (const auto& lens = camera.intrinsics) {
    text +=
        fmt::format("fx = {}\nfy = {}\ncx = {}\ncy = {}\n", lens->fx, lens->fy, lens->cx, lens->cy);
  }
  const cv::Point3d& at = camera.position_mm;
  text += fmt::format("position_mm = [{}, {}, {}]\n", at.x, at.y, at.z);
  if (const Rotation& turn = camera.rotation_deg; turn != Rotation{}) {
    text += fmt::format("rotation_deg = {{ yaw = {}, pitch = {}, roll = {} }}\n", turn.yaw,
                        turn.pitch, turn.roll);
  }
  text += fmt::format("depth_unit_mm = {}\n", camera.depth_unit_mm);
  if (camera.foreground_mm) text += fmt::format("foreground_mm = {}\n", *camera.foreground_mm);
  if (camera.foreground_intensity) {
    text += fmt::format("foreground_intensity = {}\n", *camera.foreground_intensity);
  }
  return text;
}

}  // namespace

Rig read_rig(const fs::path& path) {
  return within(path.string(), [&] {
    if (fs::is_regular_file(path) && fs::file_size(path) > kMaxRigBytes) {
      throw Error("is larger than the limit of {} KiB for a rig", kMaxRigBytes >> 10U);
    }
    try {
      return rig_in(toml::parse(read_text(path)));
    } catch (const toml::parse_error& error) {
      throw Error("line {}: is not TOML: {}", error.source().begin.line, error.description());
    }
  });
}

std::string rig_text(const Rig& rig) {
  std::string text;
  for (const Camera& camera : rig.cameras) text += (text.empty() ? "" : "\n") + camera_text(camera);
  return text;
}

}  // namespace lyco
