#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "lyco/core/text.h"
#include "lyco/io/encoding.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/image/jpeg.h"
#include "lyco/io/json_reader.h"
#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/labelme.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/text_file.h"

namespace lyco {
namespace {

/// The last three are X-AnyLabeling's. All have their corners as points.
constexpr auto kBoxTypes = std::to_array<std::string_view>(
    {"rectangle", "oriented_rectangle", "rotation", "quadrilateral", "cuboid"});

Polygon read_points(JsonValue shape) {
  Polygon points;
  for (const JsonValue point : list_field(shape, "points")) {
    const simdjson::dom::array pair = as_list(point, "points");
    if (pair.size() != 2) throw Error("a point should be [x, y]");
    points.push_back(checked_point(as_number(pair.at(0).value_unsafe(), "points"),
                                   as_number(pair.at(1).value_unsafe(), "points")));
  }
  return points;
}

Instance read_patch(JsonValue shape, cv::Point2d corner, cv::Size size) {
  cv::Mat patch =
      within("its mask", [&] { return decode_image(from_base64(text_field(shape, "mask"))); });
  cv::extractChannel(patch, patch, 0);
  return masked_instance(Mask::from_patch(size, patch, {cvFloor(corner.x), cvFloor(corner.y)}));
}

std::optional<Instance> read_shape(JsonValue shape, cv::Size size, int orientation,
                                   Remarks& remarks) {
  const std::string type = optional_text(shape, "shape_type");
  Polygon points = read_points(shape);
  for (cv::Point2d& point : points) point = upright_point(point, orientation, size);
  if (type.empty() || type == "polygon") {
    return outlined_instance({std::move(points)}, size, remarks);
  }
  if (type == "point" || type == "points" || type == "line" || type == "linestrip") {
    remarks.warn(fmt::format("a {} has no area and is left out", type));
    return std::nullopt;
  }
  const bool is_box = std::ranges::count(kBoxTypes, type) > 0;
  if (!is_box && type != "circle" && type != "mask") {
    throw Error("the shape type \"{}\" is unknown", type);
  }
  if (points.size() < 2) {
    remarks.warn(fmt::format("the {} is unfinished and is left out", type));
    return std::nullopt;
  }
  const Box box = bounding_box({&points, 1});
  if (is_box) return boxed_instance(box, size, remarks);
  if (type == "mask") return read_patch(shape, {box.x, box.y}, size);
  const double radius = cv::norm(points[1] - points[0]);
  const cv::Point2d reach(radius, radius);
  return outlined_instance({ellipse_polygon(Box::between(points[0] - reach, points[0] + reach))},
                           size, remarks);
}

/// Reads one file's shapes into instances.
class ShapeReader {
 public:
  /// The points are in a picture of this EXIF orientation.
  ShapeReader(LabelledImage& image, int orientation, Labels& labels)
      : image_(&image), orientation_(orientation), labels_(&labels), groups_(image) {}

  void add(JsonValue shape, Remarks& remarks) {
    const std::string label(trim(text_field(shape, "label")));
    if (label.empty()) throw Error("has an empty label");
    std::optional<Instance> instance = read_shape(shape, image_->size, orientation_, remarks);
    if (!instance) return;
    instance->class_index = labels_->add_class(label);
    instance->score = optional_number(shape, kLabelmeScoreKey);
    if (const auto flags = find_field(shape, "flags")) {
      instance->crowd = optional_number(*flags, kLabelmeCrowdFlag).value_or(0) != 0;
    }
    groups_.add(std::move(*instance), optional_text(shape, "group_id"));
  }

 private:
  LabelledImage* image_;
  int orientation_;
  Labels* labels_;
  ShapeGroups groups_;
};

LabelledImage describe_image(JsonValue root, const FolderListing& folder,
                             const ImagesByStem& images, const fs::path& file,
                             const Labels& labels) {
  const fs::path stated = portable_name(optional_text(root, "imagePath"));
  LabelledImage image{.name = (file.parent_path() / stated).lexically_normal().generic_string(),
                      .camera = optional_text(root, "camera")};
  const std::optional<JsonValue> data = find_field(root, "imageData");
  if (data && data->is_string() && data->get_string_length().value_unsafe() > 0) {
    image.embedded_in = folder.root / file;
  }
  // Users rename and move photos together with their label files, which leaves imagePath behind.
  std::error_code ignored;
  if (stated.stem() != file.stem() ||
      !fs::is_regular_file(folder.image_root / image.name, ignored) || !is_image_name(stated)) {
    const bool usable =
        is_image_name(stated) && (stated.stem() == file.stem() || image.embedded_in.empty());
    image.name = images.find(file).value_or(
        usable ? image.name : fs::path(file).replace_extension(".jpg").generic_string());
  }
  image.size =
      stated_or_actual_size(optional_number(root, "imageWidth").value_or(0),
                            optional_number(root, "imageHeight").value_or(0), labels, image);
  return image;
}

/// Before 3.7, labelme showed a photo as it is stored, whatever its EXIF orientation.
int orientation_drawn_in(JsonValue root, const Labels& labels, const LabelledImage& image) {
  // Scripts leave out the version too, but they do not write the old labelme's colours.
  if (!find_field(root, "lineColor") || !natural_less(optional_text(root, "version"), "3.7")) {
    return 1;
  }
  const std::optional<fs::path> file =
      image.embedded_in.empty() ? find_image(labels, image) : std::nullopt;
  return file ? jpeg_orientation(read_file(*file)) : 1;
}

}  // namespace

void read_labelme(const FolderListing& folder, Labels& labels) {
  const ImagesByStem images(folder.images);
  const auto path_of = [&](std::size_t i) { return folder.root / folder.json[i]; };
  read_each(
      folder.json.size(), labels, path_of, [&](std::size_t i, Labels& part, Remarks& remarks) {
        const JsonDocument document(read_label_text(path_of(i)));
        if (!find_field(document.root(), "shapes") && !find_field(document.root(), "imagePath")) {
          remarks.warn("is not a labelme file and is left out");
          return;
        }
        LabelledImage image = describe_image(document.root(), folder, images, folder.json[i], part);
        const int orientation = orientation_drawn_in(document.root(), part, image);
        if (orientation != 1) image.size = stated_or_actual_size(0, 0, part, image);
        ShapeReader reader(image, orientation, part);
        int number = 0;
        for (const JsonValue shape : list_field(document.root(), "shapes")) {
          ++number;
          Remarks::collect(
              part.findings,
              [&] { return fmt::format("{}: shape {}", path_of(i).string(), number); },
              [&](Remarks& on_shape) { reader.add(shape, on_shape); });
        }
        part.images.push_back(std::move(image));
      });
}

}  // namespace lyco
