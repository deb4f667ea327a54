#include <algorithm>
#include <sstream>

#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/xml_readers.h"
#include "lyco/io/rle.h"

// "CVAT for images 1.1": one file for all images.

namespace lyco {
namespace {

double attribute_of(pugi::xml_node shape, const char* name) {
  return xml_number(shape.attribute(name).value(), name);
}

cv::Point2d point_of(pugi::xml_node shape, const char* x, const char* y) {
  return checked_point(attribute_of(shape, x), attribute_of(shape, y));
}

/// Numbers with commas or semicolons between them.
std::vector<double> list_of(pugi::xml_node shape, const char* name) {
  std::string text = shape.attribute(name).value();
  std::ranges::replace(text, ';', ',');
  std::vector<double> numbers;
  std::istringstream stream(text);
  for (std::string number; std::getline(stream, number, ',');) {
    numbers.push_back(xml_number(number, name));
  }
  return numbers;
}

/// Its runs go along the rows of its box, where COCO's go down the columns of the image.
Instance read_brush_mask(pugi::xml_node shape, cv::Size size) {
  const cv::Size sides =
      checked_image_size(attribute_of(shape, "width"), attribute_of(shape, "height"));
  const Mask transposed =
      mask_from_counts(run_lengths(list_of(shape, "rle")), {sides.height, sides.width});
  const cv::Point corner = point_of(shape, "left", "top");
  const cv::Point inset(transposed.bounds().y, transposed.bounds().x);
  if (transposed.empty()) throw Error("its mask is empty");
  return masked_instance(Mask::from_patch(size, transposed.transposed_patch(), corner + inset));
}

std::optional<Instance> read_cvat_shape(pugi::xml_node shape, cv::Size size, Remarks& remarks) {
  const std::string_view type = shape.name();
  const double degrees = shape.attribute("rotation").empty() ? 0 : attribute_of(shape, "rotation");
  if (type == "box") {
    const Box box = Box::between(point_of(shape, "xtl", "ytl"), point_of(shape, "xbr", "ybr"));
    return boxed_instance(turned_box(box, degrees), size, remarks);
  }
  if (type == "ellipse") {
    const cv::Point2d centre = point_of(shape, "cx", "cy");
    const cv::Point2d radii = point_of(shape, "rx", "ry");
    return outlined_instance(
        {turned(ellipse_polygon(Box::between(centre - radii, centre + radii)), centre, degrees)},
        size, remarks);
  }
  if (type == "polygon") {
    return outlined_instance({paired_coordinates(list_of(shape, "points"))}, size, remarks);
  }
  if (type == "mask") return read_brush_mask(shape, size);
  remarks.warn(fmt::format("<{}> has no area and is left out", type));
  return std::nullopt;
}

void read_cvat_shapes(pugi::xml_node entry, const fs::path& path, LabelledImage& image,
                      Labels& labels) {
  ShapeGroups groups(image);
  for (int number = 0; const pugi::xml_node shape : entry.children()) {
    // A tag describes the whole image.
    if (shape.type() != pugi::node_element || shape.name() == std::string_view("tag")) continue;
    ++number;
    Remarks::collect(
        labels.findings,
        [&] { return fmt::format("{}: shape {} on {}", path.string(), number, image.name); },
        [&](Remarks& remarks) {
          const std::string label = xml_name(shape.attribute("label").value());
          if (label.empty()) throw Error("has no label");
          std::optional<Instance> instance = read_cvat_shape(shape, image.size, remarks);
          if (!instance) return;
          instance->class_index = labels.add_class(label);
          const int group = shape.attribute("group_id").as_int();
          groups.add(std::move(*instance), group == 0 ? "" : std::to_string(group));
        });
  }
}

}  // namespace

void read_cvat(pugi::xml_node annotations, const fs::path& file, const FolderListing& folder,
               const ImagesByStem& images, Labels& labels) {
  if (!annotations.child("track").empty()) {
    throw Error(R"(is in the format "CVAT for video"; export it as "CVAT for images" or as COCO)");
  }
  for (const pugi::xml_node entry : annotations.children("image")) {
    const std::string stated = portable_name(xml_name(entry.attribute("name").value()));
    // A project's export has a folder of images for each subset.
    const fs::path wanted = file.parent_path() / entry.attribute("subset").value() / stated;
    LabelledImage image{.name = images.find(wanted).value_or(stated)};
    image.size = stated_or_actual_size(entry.attribute("width").as_int(),
                                       entry.attribute("height").as_int(), labels, image);
    read_cvat_shapes(entry, folder.root / file, image, labels);
    labels.images.push_back(std::move(image));
  }
}

}  // namespace lyco
