#include "lyco/io/rig_file.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "lyco/core/error.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

constexpr std::uintmax_t kMaxRigBytes = 1 << 16;
constexpr std::string_view kRotationKey = "rotation_deg";
constexpr std::string_view kAngleEnding = "_deg";

/// Of `yaw_deg` it is `yaw`, which lies within `rotation_deg`; of other fields, nothing.
std::string_view angle_key(std::string_view name) {
  return name.ends_with(kAngleEnding) ? name.substr(0, name.size() - kAngleEnding.size()) : "";
}

template <typename Body>
void at_line(const toml::node& node, const Body& body) {
  within(fmt::format("line {}", node.source().begin.line), body);
}

void require_known(const toml::table& table, const std::vector<std::string_view>& known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) > 0) continue;
    throw Error("line {}: \"{}\" is not a key here; the keys are {}", value.source().begin.line,
                key.str(), fmt::join(known, ", "));
  }
}

void require_camera_keys(const toml::table& table) {
  Camera any;
  std::vector<std::string_view> keys{kRotationKey};
  std::vector<std::string_view> angles;
  for (const Field& field : fields_of(any)) {
    const std::string_view angle = angle_key(field.name);
    angle.empty() ? keys.emplace_back(field.name) : angles.emplace_back(angle);
  }
  require_known(table, keys);
  const toml::node* rotation = table.get(kRotationKey);
  if (rotation == nullptr) return;
  at_line(*rotation, [&] {
    if (!rotation->is_table())
      throw Error("rotation_deg must be {{ yaw = 0, pitch = 0, roll = 0 }}");
  });
  require_known(*rotation->as_table(), angles);
}

Setting setting_at(const toml::node& node) {
  const auto number = [](const toml::node& one) {
    return one.is_number() ? one.value_or(std::nan("")) : std::nan("");
  };
  if (node.is_string()) return std::string(trim(node.value_or(std::string())));
  if (!node.is_array()) return number(node);
  std::vector<double> numbers;
  for (const toml::node& item : *node.as_array()) numbers.push_back(number(item));
  return numbers;
}

Camera camera_in(const toml::table& table) {
  require_camera_keys(table);
  at_line(table, [&] {
    if (trim(table["name"].value_or(std::string())).empty())
      throw Error("this camera needs a name, in quotes: name = \"0930\"");
  });
  Camera camera;
  for (std::size_t i = 0; i < fields_of(camera).size(); ++i) {
    const Field field = fields_of(camera)[i];  // Its limits may follow from the fields before it.
    const std::string_view angle = angle_key(field.name);
    const toml::node* node =
        (angle.empty() ? table[field.name] : table[kRotationKey][angle]).node();
    if (node != nullptr) at_line(*node, [&] { field.set(setting_at(*node)); });
  }
  at_line(table, [&] {
    check_camera(camera);
    if (lens_of(camera) && image_size_of(camera).empty())
      throw Error("width and height are missing; intrinsics hold for one image size");
  });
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
    at_line(node, [&] {
      if (rig.find(camera.name) != nullptr)
        throw Error("a second camera is named \"{}\"; give each its own name", camera.name);
    });
    rig.cameras.push_back(std::move(camera));
  }
  return rig;
}

std::string toml_text(const Setting& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::to_string(*number);
  if (const auto* list = std::get_if<std::vector<double>>(&value)) return fmt::format("{}", *list);
  std::ostringstream text;
  text << toml::toml_formatter(toml::value(std::get<std::string>(value)),
                               toml::format_flags::allow_unicode_strings);
  return text.str();
}

std::string camera_text(Camera camera) {
  Camera unknown;
  const std::vector<Field> defaults = fields_of(unknown);
  std::string text = "[[camera]]\n";
  for (std::size_t i = 0; const Field& field : fields_of(camera)) {
    const std::string_view name = field.name;
    // A rig that is edited by hand is clearer with these two spelt out.
    const bool always = name == "position_mm" || name == "depth_unit_mm";
    if ((field.get() != defaults[i++].get() || always) && angle_key(name).empty())
      text += fmt::format("{} = {}\n", name, toml_text(field.get()));
  }
  if (camera.yaw_deg != 0 || camera.pitch_deg != 0 || camera.roll_deg != 0)
    text += rotation_line(camera) + "\n";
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
