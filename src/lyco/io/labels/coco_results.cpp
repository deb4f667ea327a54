#include "lyco/io/labels/coco_results.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "lyco/core/text.h"
#include "lyco/io/labels/coco_reader.h"
#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/pairing.h"

namespace lyco {
namespace {

/// The different values of a field. Nothing if a result lacks it.
std::set<std::string> values_of(simdjson::dom::array results, std::string_view key) {
  std::set<std::string> values;
  for (const JsonValue result : results) {
    if (!find_field(result, key)) return {};
    values.insert(text_field(result, key));
  }
  return values;
}

/// Images that `truth` lacks are added to `found` by name, and their results are passed over.
Lookup by_file_name(const std::set<std::string>& stated, const Labels& truth, Labels& found) {
  std::vector<std::string> names(stated.size());
  std::ranges::transform(stated, names.begin(), portable_name);
  const auto partners = pair_names(Names(names.begin(), names.end()), names_of(truth.images));
  if (std::ranges::none_of(partners, &std::optional<int>::has_value) && !truth.images.empty()) {
    throw no_partner_error(names.front(), truth.images.front().name);
  }
  Lookup images{"file_name"};
  for (std::size_t i = 0; const std::string& name : stated) {
    const std::optional<int> partner = partners[i++];
    images.indices[name] = partner.value_or(Lookup::kPassedOver);
    if (!partner) found.images.push_back({.name = name});
  }
  return images;
}

/// Ultralytics' id for an image is its name without the extension, as a number if it is one.
Lookup by_stem(const std::set<std::string>& ids, const Labels& truth) {
  Lookup images{"image_id"};
  for (int index = 0; const LabelledImage& image : truth.images) {
    const fs::path name = image.name;
    const std::string stem = name.stem();
    const std::string number = stem.substr(std::min(stem.find_first_not_of('0'), stem.size() - 1));
    for (const std::string& id : std::set<std::string>{image.name, name.filename(), stem, number}) {
      if (ids.contains(id) && !images.indices.emplace(id, index).second) {
        throw Error("the image_id {} could be {} or {}; give each result a file_name", id,
                    truth.images[images.indices.at(id)].name, image.name);
      }
    }
    ++index;
  }
  return images;
}

Lookup choose_images(simdjson::dom::array results, const Labels& truth, Labels& found) {
  if (const auto names = values_of(results, "file_name"); !names.empty()) {
    return by_file_name(names, truth, found);
  }
  const std::set<std::string> ids = values_of(results, "image_id");
  const auto has_all = [&](const Lookup& images) {
    return std::ranges::all_of(ids, [&](const auto& id) { return images.indices.contains(id); });
  };
  Lookup by_id = images_by_id(truth);
  if (has_all(by_id)) return by_id;
  Lookup named = by_stem(ids, truth);
  return has_all(named) || by_id.indices.empty() ? named : by_id;
}

Lookup by_class_name(const std::set<std::string>& names, Labels& found) {
  const auto is_labelled = [&](const std::string& name) {
    return std::ranges::count(found.classes, trim(name)) > 0;
  };
  if (!std::ranges::all_of(names, is_labelled)) found.classes.clear();
  Lookup classes{"category_name"};
  for (const std::string& name : names) {
    classes.indices[name] = found.add_class(std::string(trim(name)));
  }
  return classes;
}

/// Ultralytics numbers the classes of its results from 1. Its early releases, which wrote no
/// file_name, numbered them from 0 as the label files do.
int first_class_id(simdjson::dom::array results, const std::set<std::string>& ids,
                   std::size_t classes) {
  if (ids.contains("0")) return 0;
  if (ids.contains(std::to_string(classes)) || find_field(*results.begin(), "file_name")) return 1;
  throw Error("does not show whether its category_id counts from 0 or 1; add a category_name");
}

Lookup choose_classes(simdjson::dom::array results, const Labels& truth, Labels& found) {
  if (const auto names = values_of(results, "category_name"); !names.empty()) {
    return by_class_name(names, found);
  }
  const std::set<std::string> ids = values_of(results, "category_id");
  const std::map<int, std::string> numbers = yolo_numbers(truth);
  if (!numbers.empty() && !ids.empty()) {
    const int first = first_class_id(results, ids, numbers.size());
    found.category_ids.clear();
    for (const auto& [number, name] : numbers) {
      found.category_ids.emplace_back(std::to_string(std::int64_t{first} + number), name);
    }
  }
  if (!found.category_ids.empty() || ids.empty()) return classes_by_id(found);
  if (ids.size() == 1 && truth.classes.size() == 1) return {"category_id", {{*ids.begin(), 0}}};
  throw Error(
      "gives its classes as ids, but only COCO and YOLO labels have ids; add a category_name to "
      "each result, or use a detections.json");
}

}  // namespace

Labels read_coco_results(JsonValue list, const fs::path& source, const Labels& truth) {
  const simdjson::dom::array results = as_list(list, "results");
  Labels found{.source = source, .classes = truth.classes, .category_ids = truth.category_ids};
  for (const LabelledImage& image : truth.images) {
    found.images.push_back({.name = image.name, .id = image.id, .size = image.size});
  }
  read_annotations(results,
                   {.images = choose_images(results, truth, found),
                    .classes = choose_classes(results, truth, found),
                    .results_list = true},
                   found);
  return found;
}

}  // namespace lyco
