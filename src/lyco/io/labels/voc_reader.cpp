#include "lyco/core/text.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/xml_readers.h"

namespace lyco {
namespace {

double number_in(pugi::xml_node parent, const char* name) {
  return xml_number(parent.child_value(name), fmt::format("<{}>", name));
}

double number_or_zero(pugi::xml_node parent, const char* name) {
  return trim(parent.child_value(name)).empty() ? 0 : number_in(parent, name);
}

/// Roboflow's addition to the format: <x1>, <y1>, <x2> and so on.
Polygon read_polygon(pugi::xml_node node) {
  Polygon polygon;
  for (pugi::xml_node x = node.child("x1"); !x.empty(); x = x.next_sibling().next_sibling()) {
    const auto coordinate = [](pugi::xml_node element) {
      const std::optional<double> value = parse_number(element.child_value());
      if (!value) throw Error("<polygon> should hold pairs of numbers");
      return *value;
    };
    polygon.push_back(checked_point(coordinate(x), coordinate(x.next_sibling())));
  }
  return polygon;
}

void read_object(pugi::xml_node object, LabelledImage& image, Labels& labels, Remarks& remarks) {
  const std::string name = xml_name(object.child_value("name"));
  if (name.empty()) throw Error("<name> is missing");
  std::optional<Instance> instance;
  if (Polygon polygon = read_polygon(object.child("polygon")); !polygon.empty()) {
    instance = outlined_instance({std::move(polygon)}, image.size, remarks);
  } else {
    const pugi::xml_node box = object.child("bndbox");
    if (!box) throw Error("<bndbox> is missing");
    instance = boxed_instance(Box::between({number_in(box, "xmin"), number_in(box, "ymin")},
                                           {number_in(box, "xmax"), number_in(box, "ymax")}),
                              image.size, remarks);
  }
  if (!instance) return;
  instance->class_index = labels.add_class(name);
  image.instances.push_back(std::move(*instance));
}

}  // namespace

void read_voc(pugi::xml_node annotation, const fs::path& file, const FolderListing& folder,
              const ImagesByStem& images, Labels& labels) {
  // <filename> is often left over from before the photos were renamed.
  LabelledImage image{.name = images.find(file).value_or("")};
  if (image.name.empty()) image.name = portable_name(xml_name(annotation.child_value("filename")));
  if (image.name.empty()) image.name = file.stem().string() + ".jpg";
  const pugi::xml_node size = annotation.child("size");
  image.size = stated_or_actual_size(number_or_zero(size, "width"), number_or_zero(size, "height"),
                                     labels, image);
  for (int number = 0; const pugi::xml_node object : annotation.children("object")) {
    ++number;
    Remarks::collect(
        labels.findings,
        [&] { return fmt::format("{}: object {}", (folder.root / file).string(), number); },
        [&](Remarks& remarks) { read_object(object, image, labels, remarks); });
  }
  labels.images.push_back(std::move(image));
}

}  // namespace lyco
