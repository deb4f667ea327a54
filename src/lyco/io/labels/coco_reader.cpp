#include "lyco/io/labels/coco_reader.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "lyco/core/text.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/shapes.h"
#include "lyco/io/rle.h"

namespace lyco {
namespace {

std::vector<double> read_numbers(JsonValue list, std::string_view what) {
  std::vector<double> numbers;
  numbers.reserve(as_list(list, what).size());
  for (const JsonValue number : as_list(list, what)) numbers.push_back(as_number(number, what));
  return numbers;
}

Polygon read_polygon(JsonValue list) {
  return paired_coordinates(read_numbers(list, "segmentation"));
}

Mask read_rle(JsonValue rle, cv::Size size) {
  const std::vector<double> sides = read_numbers(field(rle, "size"), "size");
  if (sides.size() != 2) throw Error("\"size\" should be [height, width]");
  if (sides[0] != size.height || sides[1] != size.width) {
    throw Error("its mask is {}x{}, but the image is {}x{}", sides[1], sides[0], size.width,
                size.height);
  }
  const JsonValue counts = field(rle, "counts");
  if (counts.is_string()) return decode_rle(counts.get_string().value_unsafe(), size);
  return mask_from_counts(run_lengths(read_numbers(counts, "counts")), size);
}

/// CVAT's name for all that COCO has no field for.
std::optional<JsonValue> cvat_attribute(JsonValue annotation, std::string_view name) {
  const std::optional<JsonValue> attributes = find_field(annotation, "attributes");
  return attributes ? find_field(*attributes, name) : std::nullopt;
}

std::optional<Box> read_box(JsonValue annotation) {
  if (const auto corners = find_field(annotation, "poly")) {  // Ultralytics' oriented box.
    const Polygon points = read_polygon(*corners);
    if (!points.empty()) return bounding_box({&points, 1});
  }
  const std::optional<JsonValue> list = find_field(annotation, "bbox");
  const auto numbers = list ? read_numbers(*list, "bbox") : std::vector<double>();
  if (numbers.empty()) return std::nullopt;
  if (numbers.size() != 4) throw Error("\"bbox\" should be [x, y, width, height]");
  const cv::Point2d corner = checked_point(numbers[0], numbers[1]);
  const cv::Point2d sides = checked_point(numbers[2], numbers[3]);
  return Box{std::min(corner.x, corner.x + sides.x), std::min(corner.y, corner.y + sides.y),
             std::abs(sides.x), std::abs(sides.y)};
}

/// Nothing where the annotation has no segmentation, or an empty list for one.
std::optional<std::vector<Polygon>> read_polygons(std::optional<JsonValue> segmentation) {
  if (!segmentation) return std::nullopt;
  const simdjson::dom::array list = as_list(*segmentation, "segmentation");
  if (list.size() == 0) return std::nullopt;
  if (!(*list.begin()).is_array()) return std::vector<Polygon>{read_polygon(*segmentation)};
  std::vector<Polygon> parts;
  for (const JsonValue part : list) parts.push_back(read_polygon(part));
  if (std::ranges::all_of(parts, &Polygon::empty)) return std::nullopt;
  return parts;
}

void swap_scales(std::vector<Polygon>& parts, cv::Size size) {
  for (Polygon& part : parts) {
    for (cv::Point2d& point : part) {
      point = checked_point(point.x * size.width / size.height, point.y * size.height / size.width);
    }
  }
}

std::optional<Instance> read_shape(JsonValue annotation, cv::Size size, bool stretched,
                                   Remarks& remarks) {
  std::optional<Box> box = read_box(annotation);
  const std::optional<JsonValue> segmentation = find_field(annotation, "segmentation");
  std::optional<Instance> instance;
  if (segmentation && segmentation->is_object()) {
    instance = Instance::of(read_rle(*segmentation, size));
  } else if (auto parts = read_polygons(segmentation)) {
    if (stretched) {
      swap_scales(*parts, size);
      box.reset();
    }
    instance = outlined_instance(std::move(*parts), size, remarks);
  } else if (!box) {
    throw Error(R"(has neither a "segmentation" nor a "bbox")");
  }

  if (!box) return instance;
  if (instance) {
    if (box->area() > 0) instance->box = *box;
    return instance;
  }
  const std::optional<JsonValue> rotation = cvat_attribute(annotation, "rotation");
  if (rotation && rotation->is_number()) box = turned_box(*box, as_number(*rotation, "rotation"));
  // A prediction is a false alarm wherever it lies, and however thin it is.
  return find_field(annotation, "score") ? Instance::of(*box) : boxed_instance(*box, size, remarks);
}

int look_up(const Lookup& lookup, JsonValue annotation) {
  const std::string id = text_field(annotation, lookup.key);
  const auto found = lookup.indices.find(id);
  if (found == lookup.indices.end()) {
    throw Error("the labels list nothing with the {} {}", lookup.key, id);
  }
  return found->second;
}

struct ParsedAnnotation {
  int image = -1;
  std::optional<Instance> instance;
  std::vector<Finding> findings;
};

class AnnotationReader {
 public:
  AnnotationReader(const Labels& labels, const AnnotationRules& rules)
      : labels_(&labels), rules_(&rules) {}

  void read(JsonValue annotation, std::size_t position, ParsedAnnotation& parsed) const {
    const auto place = [&] {
      const std::optional<JsonValue> id = find_field(annotation, "id");
      return fmt::format("{}: annotation {}{}", labels_->source.string(),
                         id ? fmt::format("with id {:.40}", simdjson::minify(*id))
                            : fmt::format("number {}", position + 1),
                         parsed.image < 0 ? "" : " on " + labels_->images[parsed.image].name);
    };
    Remarks::collect(parsed.findings, place, [&](Remarks& remarks) {
      parsed.image = look_up(rules_->images, annotation);
      if (parsed.image == Lookup::kPassedOver) return;
      parsed.instance = read_instance(annotation, parsed.image, remarks);
    });
  }

 private:
  std::optional<Instance> read_instance(JsonValue annotation, int image, Remarks& remarks) const {
    std::optional<Instance> instance = read_shape(
        annotation, labels_->images[image].size, rules_->stretched_images.contains(image), remarks);
    if (!instance) return std::nullopt;
    instance->class_index = look_up(rules_->classes, annotation);
    instance->score = optional_number(annotation, "score");
    // CVAT says of every shape whether it is occluded, and marks every brush mask as a crowd.
    instance->crowd = optional_number(annotation, "iscrowd").value_or(0) != 0 &&
                      !(instance->mask && cvat_attribute(annotation, "occluded"));
    if (rules_->results_list) {
      if (find_field(annotation, "bbox")) instance->area = instance->box.area();
    } else if (const double area = optional_number(annotation, "area").value_or(0); area > 0) {
      instance->area = area;
    }
    return instance;
  }

  const Labels* labels_;
  const AnnotationRules* rules_;
};

/// Whether a path leads out of the export, to where the image was on the labelling machine.
bool is_foreign(std::string_view name) {
  return name.starts_with('/') || name.starts_with("../") ||
         name.find(":/") != std::string_view::npos;
}

/// Such images are named by where they really are, as `lyco detect` names them.
void drop_foreign_folders(Labels& labels) {
  std::vector<std::string> names;
  names.reserve(labels.images.size());
  for (const LabelledImage& image : labels.images) {
    names.push_back(is_foreign(image.name) ? found_name(labels, image).value_or(image.name)
                                           : image.name);
  }
  if (std::set<std::string_view>(names.begin(), names.end()).size() < names.size()) return;
  for (std::size_t i = 0; LabelledImage& image : labels.images) image.name = std::move(names[i++]);
}

/// Label Studio shows a photo upright, and exports its boxes so. But it states the size of the
/// stored picture, and scales polygons by that. Returns the images whose size this has corrected.
std::set<int> turn_label_studio_sizes(Labels& labels) {
  std::set<int> corrected;
  for (int index = 0; LabelledImage& image : labels.images) {
    const std::optional<fs::path> file = find_image(labels, image);
    const cv::Size swapped(image.size.height, image.size.width);
    if (file && swapped != image.size &&
        within(file->string(), [&] { return image_size(read_file(*file)); }) == swapped) {
      image.size = swapped;
      corrected.insert(index);
    }
    ++index;
  }
  return corrected;
}

LabelledImage read_image_entry(JsonValue entry, const Labels& labels) {
  LabelledImage image{.name = portable_name(optional_text(entry, "file_name")),
                      .id = text_field(entry, "id"),
                      .camera = optional_text(entry, "camera")};
  if (image.name.empty()) image.name = image.id;
  image.size = stated_or_actual_size(optional_number(entry, "width").value_or(0),
                                     optional_number(entry, "height").value_or(0), labels, image);
  return image;
}

void read_images(simdjson::dom::array list, Labels& labels) {
  for (const JsonValue entry : list) {
    labels.images.push_back(within(fmt::format("image number {}", labels.images.size() + 1),
                                   [&] { return read_image_entry(entry, labels); }));
  }
  // COCO ranks detections of equal score by their image's id.
  std::ranges::sort(labels.images, natural_less, &LabelledImage::id);
  const auto twin = std::ranges::adjacent_find(labels.images, {}, &LabelledImage::id);
  if (twin != labels.images.end()) {
    throw Error("the images {} and {} have the same id, {}", twin[0].name, twin[1].name, twin->id);
  }
}

/// Returns the names that other categories give as their parent.
std::set<std::string> read_categories(simdjson::dom::array list, Labels& labels) {
  std::set<std::string> ids;
  std::set<std::string> parents;
  for (const JsonValue entry : list) {
    within(fmt::format("category number {}", ids.size() + 1), [&] {
      const std::string id = text_field(entry, "id");
      const std::string name(trim(text_field(entry, "name")));
      if (name.empty()) throw Error("has an empty name");
      if (!ids.insert(id).second) throw Error("the id {} is used twice", id);
      labels.add_class(name);
      labels.category_ids.emplace_back(id, name);
      const std::string parent = optional_text(entry, "supercategory");
      if (parent != name) parents.insert(parent);
    });
  }
  return parents;
}

}  // namespace

Lookup images_by_id(const Labels& labels) {
  Lookup images{"image_id"};
  for (int index = 0; const LabelledImage& image : labels.images) {
    if (!image.id.empty()) images.indices[image.id] = index;
    ++index;
  }
  return images;
}

Lookup classes_by_id(const Labels& labels) {
  Lookup classes{"category_id"};
  for (const auto& [id, name] : labels.category_ids) {
    const auto index = std::ranges::find(labels.classes, name) - labels.classes.begin();
    if (std::cmp_less(index, labels.classes.size())) classes.indices[id] = static_cast<int>(index);
  }
  return classes;
}

void read_annotations(simdjson::dom::array list, const AnnotationRules& rules, Labels& labels) {
  std::vector<JsonValue> annotations;
  for (const JsonValue annotation : list) annotations.push_back(annotation);
  std::vector<ParsedAnnotation> all(annotations.size());
  const AnnotationReader reader(labels, rules);
  tbb::parallel_for(std::size_t{0}, all.size(),
                    [&](std::size_t i) { reader.read(annotations[i], i, all[i]); });

  std::vector<std::size_t> counts(labels.images.size());
  for (const ParsedAnnotation& parsed : all) {
    if (parsed.instance) ++counts[parsed.image];
  }
  for (ParsedAnnotation& parsed : all) {
    std::ranges::move(parsed.findings, std::back_inserter(labels.findings));
    if (!parsed.instance) continue;
    std::vector<Instance>& instances = labels.images[parsed.image].instances;
    instances.reserve(counts[parsed.image]);
    instances.push_back(std::move(*parsed.instance));
  }
}

void read_coco(JsonValue root, Labels& labels) {
  read_images(list_field(root, "images"), labels);
  drop_foreign_folders(labels);
  const std::set<std::string> parents = read_categories(list_field(root, "categories"), labels);
  AnnotationRules rules{images_by_id(labels), classes_by_id(labels)};
  if (const auto info = find_field(root, "info")) {
    labels.min_score = optional_number(*info, "min_score");
    const std::optional<JsonValue> tool = find_field(*info, "contributor");
    if (tool && simdjson::minify(*tool) == R"("Label Studio")") {
      rules.stretched_images = turn_label_studio_sizes(labels);
    }
  }
  read_annotations(list_field(root, "annotations"), rules, labels);
  drop_unused_classes(labels, parents);  // Roboflow lists the project's name as a category.
}

}  // namespace lyco
