#include <algorithm>
#include <pugixml.hpp>

#include "lyco/core/text.h"
#include "lyco/io/labels/folder_readers.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

double number_in(pugi::xml_node parent, const char* name) {
  if (!parent.child(name)) throw Error("<{}> is missing", name);
  const std::optional<double> value = parse_number(parent.child_value(name));
  if (!value) {
    throw Error("<{}> should be a number, not \"{:.40}\"", name, parent.child_value(name));
  }
  return *value;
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
  const std::string name(trim(object.child_value("name")));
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

void parse(const fs::path& file, pugi::xml_document& document) {
  const std::string bytes = read_file(file);
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (result) return;
  const std::string_view before = std::string_view(bytes).substr(0, result.offset);
  throw Error("line {}: is not valid XML: {}", 1 + std::ranges::count(before, '\n'),
              result.description());
}

}  // namespace

void read_voc(const FolderListing& folder, Labels& labels) {
  const ImagesByStem images(folder.images);
  read_each(folder, folder.xml, labels, [&](const fs::path& file, Labels& part, Remarks& remarks) {
    pugi::xml_document document;
    parse(folder.root / file, document);
    const pugi::xml_node root = document.child("annotation");
    if (!root) {
      remarks.warn("is not a Pascal VOC file and is left out");
      return;
    }

    // <filename> is often left over from before the photos were renamed.
    const std::string stated(trim(root.child_value("filename")));
    LabelledImage image{.name = images.find(file).value_or(portable_name(
                            stated.empty() ? file.stem().string() + ".jpg" : stated))};
    const pugi::xml_node size = root.child("size");
    image.size = stated_or_actual_size(number_or_zero(size, "width"),
                                       number_or_zero(size, "height"), part, image);
    int number = 0;
    for (const pugi::xml_node object : root.children("object")) {
      ++number;
      Remarks::collect(
          part.findings,
          [&] { return fmt::format("{}: object {}", (folder.root / file).string(), number); },
          [&](Remarks& on_object) { read_object(object, image, part, on_object); });
    }
    part.images.push_back(std::move(image));
  });
}

}  // namespace lyco
