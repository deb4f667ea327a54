#include "lyco/io/labels/coco_reader.h"

#include <tbb/parallel_for.h>

#include <set>
#include <unordered_map>

#include "lyco/core/text.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/classes.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/shapes.h"
#include "lyco/io/rle.h"

namespace lyco {
namespace {

using IndexById = std::unordered_map<std::string, int>;

/// A results list holds predictions alone, and pycocotools gives them its own areas.
enum class Layout : std::uint8_t { kWholeFile, kResultsList };

std::vector<double> read_numbers(JsonValue list, std::string_view what) {
  std::vector<double> numbers;
  numbers.reserve(as_list(list, what).size());
  for (const JsonValue number : as_list(list, what)) numbers.push_back(as_number(number, what));
  return numbers;
}

Polygon read_polygon(JsonValue list) {
  const std::vector<double> numbers = read_numbers(list, "segmentation");
  if (numbers.size() % 2 != 0) throw Error("a polygon has an odd count of coordinates");
  Polygon polygon(numbers.size() / 2);
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    polygon[i] = checked_point(numbers[2 * i], numbers[2 * i + 1]);
  }
  return polygon;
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
  std::vector<std::int64_t> lengths;
  for (const double length : read_numbers(counts, "counts")) {
    lengths.push_back(std::llround(std::clamp<double>(length, -1, kMaxImagePixels + 1)));
  }
  return mask_from_counts(lengths, size);
}

std::optional<Box> read_box(JsonValue annotation) {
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

std::optional<Instance> read_shape(JsonValue annotation, cv::Size size, Remarks& remarks) {
  const std::optional<Box> box = read_box(annotation);
  const std::optional<JsonValue> segmentation = find_field(annotation, "segmentation");
  std::optional<Instance> instance;
  if (segmentation && segmentation->is_object()) {
    instance = Instance::of(read_rle(*segmentation, size));
  } else if (auto parts = read_polygons(segmentation)) {
    instance = outlined_instance(std::move(*parts), size, remarks);
  } else if (!box) {
    throw Error(R"(has neither a "segmentation" nor a "bbox")");
  }

  if (!box) return instance;
  if (instance) {
    if (box->area() > 0) instance->box = *box;
    return instance;
  }
  // A prediction is a false alarm wherever it lies, and however thin it is.
  return find_field(annotation, "score") ? Instance::of(*box) : boxed_instance(*box, size, remarks);
}

int look_up(const IndexById& indices, JsonValue annotation, std::string_view key) {
  const std::string id = text_field(annotation, key);
  const auto found = indices.find(id);
  if (found == indices.end()) throw Error("the labels list nothing with the {} {}", key, id);
  return found->second;
}

struct ParsedAnnotation {
  int image = -1;
  std::optional<Instance> instance;
  std::vector<Finding> findings;
};

class AnnotationReader {
 public:
  AnnotationReader(const Labels& labels, Layout layout) : labels_(&labels), layout_(layout) {
    for (int index = 0; const LabelledImage& image : labels.images) images_[image.id] = index++;
    for (const auto& [id, name] : labels.category_ids) {
      const auto index = std::ranges::find(labels.classes, name) - labels.classes.begin();
      if (std::cmp_less(index, labels.classes.size())) classes_[id] = static_cast<int>(index);
    }
  }

  void read(JsonValue annotation, std::size_t position, ParsedAnnotation& parsed) const {
    const auto place = [&] {
      const std::optional<JsonValue> id = find_field(annotation, "id");
      return fmt::format("{}: annotation {}{}", labels_->source.string(),
                         id ? fmt::format("with id {:.40}", simdjson::minify(*id))
                            : fmt::format("number {}", position + 1),
                         parsed.image < 0 ? "" : " on " + labels_->images[parsed.image].name);
    };
    Remarks::collect(parsed.findings, place, [&](Remarks& remarks) {
      parsed.image = look_up(images_, annotation, "image_id");
      parsed.instance = read_instance(annotation, labels_->images[parsed.image].size, remarks);
    });
  }

 private:
  std::optional<Instance> read_instance(JsonValue annotation, cv::Size size,
                                        Remarks& remarks) const {
    std::optional<Instance> instance = read_shape(annotation, size, remarks);
    if (!instance) return std::nullopt;
    instance->class_index = look_up(classes_, annotation, "category_id");
    instance->score = optional_number(annotation, "score");
    instance->crowd = optional_number(annotation, "iscrowd").value_or(0) != 0;
    if (layout_ == Layout::kResultsList) {
      if (find_field(annotation, "bbox")) instance->area = instance->box.area();
    } else if (const double area = optional_number(annotation, "area").value_or(0); area > 0) {
      instance->area = area;
    }
    return instance;
  }

  const Labels* labels_;
  Layout layout_;
  IndexById images_;
  IndexById classes_;
};

void read_annotations(simdjson::dom::array list, Layout layout, Labels& labels) {
  std::vector<JsonValue> annotations;
  for (const JsonValue annotation : list) annotations.push_back(annotation);
  std::vector<ParsedAnnotation> all(annotations.size());
  const AnnotationReader reader(labels, layout);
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

void read_coco(JsonValue root, Labels& labels) {
  read_images(list_field(root, "images"), labels);
  const std::set<std::string> parents = read_categories(list_field(root, "categories"), labels);
  read_annotations(list_field(root, "annotations"), Layout::kWholeFile, labels);
  drop_unused_classes(labels, parents);  // Roboflow lists the project's name as a category.
  if (const auto info = find_field(root, "info")) {
    labels.min_score = optional_number(*info, "min_score");
  }
}

Labels read_coco_results(JsonValue list, const fs::path& source, const Labels& truth) {
  if (truth.category_ids.empty() && as_list(list, "results").size() > 0) {
    throw Error(
        "is a results list, which goes by ids, but only COCO labels have ids; use a "
        "detections.json");
  }
  Labels found{.source = source, .classes = truth.classes, .category_ids = truth.category_ids};
  for (const LabelledImage& image : truth.images) {
    found.images.push_back({.name = image.name, .id = image.id, .size = image.size});
  }
  read_annotations(as_list(list, "results"), Layout::kResultsList, found);
  return found;
}

}  // namespace lyco
