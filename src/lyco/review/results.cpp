#include "lyco/review/results.h"

#include <algorithm>

#include "lyco/core/error.h"
#include "lyco/io/encoding.h"
#include "lyco/io/output_folder.h"
#include "lyco/measure/ripeness.h"

namespace lyco::review {

Results::Results(const fs::path& out) : folder(out) {
  const std::string text = fs::is_regular_file(out / kRunName) ? read_file(out / kRunName) : "";
  run = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  const std::string command = run.is_object() ? run.value("command", "") : "";
  if (command != "detect" && command != "survey") {
    throw Error("{}: holds no results; name the --out folder of `lyco detect` or `lyco survey`",
                out.string());
  }
  if (run.contains("shard"))
    throw Error("{}: is one shard; review the folder that `lyco merge` makes of all", out.string());
  if (run.value("format_version", 0) > kResultsFormatVersion)
    throw Error("{}: is from a later release of lyco; review it with that", out.string());
  identity = sha256_hex(text);
  is_survey = command == "survey";
  grades_by_class = run.at("settings").value("ripe_by", Json()) == ripe_by_name(RipeBy::kClass);
}

fs::path Results::original(const fs::path& name) const {
  return (fs::exists(folder / kOriginalsName) ? folder / kOriginalsName : folder) / name;
}

fs::path Results::located(const fs::path& path) const {
  std::vector<fs::path> starts;
  if (run.contains("started_in")) starts.push_back(folder / run["started_in"].get<std::string>());
  // Release 0.1.0 does not say. Results mostly lie below where they were made.
  for (fs::path above = fs::canonical(folder); above.has_relative_path();)
    starts.push_back(above = above.parent_path());
  for (const fs::path& start : starts) {
    std::error_code ignored;
    if (fs::exists(start / path, ignored)) return fs::canonical(start / path);
  }
  return path;
}

int Results::class_named(std::string_view name) const {
  const auto found = std::ranges::find(classes, name, &FruitClass::name);
  if (found == classes.end()) throw Error("the run has no class \"{:.80}\"", name);
  return static_cast<int>(found - classes.begin());
}

int Results::picture_named(std::string_view name) const {
  const auto found = picture_places_.find(std::string(name));
  if (found == picture_places_.end()) throw Error("images.csv has no image \"{:.200}\"", name);
  return found->second;
}

void Results::set_classes(const std::vector<std::string>& names) {
  const Json ripe = run.at("settings").value("ripe_classes", Json());
  for (const std::string& name : names) classes.push_back({name, names_ripe_fruit(name)});
  if (!ripe.is_null()) choose_ripe_classes(classes, ripe);
  kinds = kinds_of(classes);
}

void Results::read_pictures(const StoredTable& images) {
  const auto name = images.require("image");
  const auto count = images.require("count");
  images.for_each([&](const StoredTable::Line& line) {
    picture_places_.emplace(line.text(name), static_cast<int>(pictures.size()));
    pictures.push_back({std::string(line.text(name)), line.number(count).has_value()});
  });
  sizes.resize(pictures.size());
  left_out.resize(pictures.size());
}

Fruit& Results::add_fruit(int id, std::string_view class_name, std::optional<bool> ripe) {
  const auto [place, is_new] = fruit.try_emplace(id, Fruit{id, class_named(class_name), ripe});
  if (!is_new || id == 0) throw Error("the number {} is taken", id);
  last_id = std::max(last_id, id);
  place->second.is_fruit = kinds[place->second.class_index] == 0;
  // A trained model may call a class of any name ripe.
  if (ripe && grades_by_class) classes[place->second.class_index].ripe = *ripe;
  return place->second;
}

}  // namespace lyco::review
