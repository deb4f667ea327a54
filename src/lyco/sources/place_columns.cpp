#include "lyco/sources/place_columns.h"

#include <algorithm>
#include <map>

#include "lyco/core/error.h"
#include "lyco/trial/names.h"

namespace lyco {
namespace {

std::vector<std::string> in_first_spelling(std::vector<std::string> names) {
  std::map<std::string, std::string> first;
  for (std::string& name : names) name = first.try_emplace(name_key(name), name).first->second;
  return names;
}

const Camera& camera_named(const std::string& name, const Rig& rig) {
  const auto is_alike = [&](const Camera& camera) { return same_name(camera.name, name); };
  if (std::ranges::count_if(rig.cameras, is_alike) != 1) return rig.at(name);
  return *std::ranges::find_if(rig.cameras, is_alike);
}

}  // namespace

std::vector<Place> read_places(const Sheet& sheet) {
  const std::vector<std::string> rows = in_first_spelling(sheet.texts("row"));
  const std::vector<std::string> sides = in_first_spelling(sheet.texts("side"));
  const std::vector<std::optional<double>> positions = sheet.optional_numbers("position_mm");
  const std::vector<std::optional<double>> headings = sheet.optional_numbers("heading");
  std::map<std::string, bool> has_sides;  // By row.
  std::vector<Place> places(sheet.size());
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (rows[i].empty()) continue;
    const std::optional<double> position = positions[i];
    if (!position || std::abs(*position) > kMaxPositionMm) {
      throw Error("{}: must be a number within {} km of the row's fixed end",
                  sheet.place(i, "position_mm"), kMaxPositionMm / 1e6);
    }
    const double heading = headings[i].value_or(1);
    if (std::abs(heading) != 1) {
      throw Error("{}: is {}, but must be 1, or -1 where the trolley stands turned round",
                  sheet.place(i, "heading"), heading);
    }
    if (has_sides.try_emplace(rows[i], !sides[i].empty()).first->second == sides[i].empty()) {
      throw Error("{}: row {} has a side on some lines only; give it on all of them or on none",
                  sheet.place(i, "side"), rows[i]);
    }
    places[i] = {rows[i], *position, sides[i], static_cast<int>(heading)};
  }
  return places;
}

std::vector<const Camera*> read_cameras(const Sheet& sheet, const Rig& rig) {
  std::vector<const Camera*> cameras;
  for (const std::string& name : sheet.texts("camera")) {
    cameras.push_back(name.empty() ? nullptr : within(sheet.place(cameras.size(), "camera"), [&] {
      return &camera_named(name, rig);
    }));
  }
  return cameras;
}

}  // namespace lyco
