#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "lyco/io/json_reader.h"
#include "lyco/io/labels/labels.h"

namespace lyco {

/// Fills `labels`, whose source and image folders are set, from a whole COCO file.
void read_coco(JsonValue root, Labels& labels);

/// How an annotation's field leads to the index of an image or a class.
struct Lookup {
  static constexpr int kPassedOver = -1;

  std::string key;
  std::unordered_map<std::string, int> indices;
};

Lookup images_by_id(const Labels& labels);
Lookup classes_by_id(const Labels& labels);

struct AnnotationRules {
  Lookup images;
  Lookup classes;
  /// A results list holds predictions alone, and pycocotools gives them its own areas.
  bool results_list = false;
  /// Images whose polygons were scaled as if their width were their height.
  std::set<int> stretched_images;
};

/// Adds the annotations to the images of `labels`.
void read_annotations(simdjson::dom::array list, const AnnotationRules& rules, Labels& labels);

}  // namespace lyco
