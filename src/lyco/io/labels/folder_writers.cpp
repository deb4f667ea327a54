#include "lyco/io/labels/folder_writers.h"

#include <tbb/parallel_for.h>
#include <yaml-cpp/yaml.h>

#include <atomic>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/core/trace.h"
#include "lyco/io/json.h"
#include "lyco/io/labels/labelme.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

/// A label file is named after its image, so two images must differ in more than their extension.
std::vector<fs::path> distinct_names(const Labels& labels, const fs::path& reserved_folder) {
  std::set<fs::path> stems;
  std::vector<fs::path> names;
  for (const LabelledImage& image : labels.images) {
    const fs::path wanted = name_inside(image.name, reserved_folder);
    fs::path name = wanted;
    for (int copy = 2; !stems.insert(name.parent_path() / name.stem()).second; ++copy) {
      name.replace_filename(
          fmt::format("{}-{}{}", wanted.stem().string(), copy, wanted.extension().string()));
    }
    names.push_back(name);
  }
  return names;
}

/// Copies each image below `image_folder`, and calls `write(image, name)` for its label file.
template <typename Write>
void write_each(const Labels& labels, const OutputTree& folder, const fs::path& image_folder,
                Progress& progress, const Write& write) {
  const std::vector<fs::path> names = distinct_names(labels, image_folder);
  std::atomic<std::size_t> missing = 0;
  tbb::parallel_for(std::size_t{0}, names.size(), [&](std::size_t i) {
    const LabelledImage& image = labels.images[i];
    if (!has_pixels(labels, image)) {
      ++missing;
    } else {
      folder.write(image_folder / names[i], image_bytes(labels, image));
    }
    write(image, names[i]);
  });
  if (missing > 0) {
    progress.warn(
        fmt::format("{} could not be found, so only labels were written for them; --images DIR "
                    "says where they are",
                    counted(missing, "image")));
  }
}

/// Empty for a box.
std::vector<Polygon> outline_of(const Instance& instance) {
  if (!instance.polygons.empty() || !instance.mask) return instance.polygons;
  // A prediction is there to be corrected, and nobody can drag hundreds of vertices.
  return instance.score ? sketch_polygons(*instance.mask) : trace_polygons(*instance.mask);
}

Json points_of(const Polygon& polygon) {
  Json points = Json::array();
  for (const cv::Point2d& point : polygon) points.push_back({point.x, point.y});
  return points;
}

Json labelme_shapes(const LabelledImage& image, const std::vector<std::string>& classes) {
  Json shapes = Json::array();
  for (int group = 0; const Instance& instance : image.instances) {
    const Box& box = instance.box;
    std::vector<Polygon> parts = outline_of(instance);
    const bool outlined = !parts.empty();
    if (!outlined) parts = {{{box.x, box.y}, {box.right(), box.bottom()}}};
    Json shape = {{"label", classes[instance.class_index]},
                  {"shape_type", outlined ? "polygon" : "rectangle"},
                  {"group_id", parts.size() > 1 ? Json(++group) : Json()},
                  {"flags", Json::object()}};
    if (instance.crowd) shape["flags"][kLabelmeCrowdFlag] = true;
    if (instance.score) shape[kLabelmeScoreKey] = *instance.score;
    for (const Polygon& part : parts) {
      shape["points"] = points_of(part);
      shapes.push_back(shape);
    }
  }
  return shapes;
}

std::string yolo_line(const Instance& instance, cv::Size size) {
  std::vector<Polygon> parts = outline_of(instance);
  // YOLO's one polygon is filled even-odd, so parts that overlap must become one outline first.
  if (parts.size() > 1 && !instance.polygons.empty()) {
    parts = trace_polygons(instance.mask.value_or(Mask()));
  }
  const Polygon points =
      parts.empty() ? Polygon{instance.box.centre(), {instance.box.width, instance.box.height}}
                    : join_polygons(parts);
  std::string line = std::to_string(instance.class_index);
  for (const cv::Point2d& point : points) {
    line += fmt::format(" {:.9g} {:.9g}", point.x / size.width, point.y / size.height);
  }
  return line + "\n";
}

std::string yolo_yaml(const std::vector<std::string>& classes) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "train" << "images" << "val" << "images" << "names"
       << YAML::DoubleQuoted << classes << YAML::EndMap;
  return fmt::format("{}\n", yaml.c_str());
}

void warn_of_yolo_limits(const Labels& labels, Progress& progress) {
  std::size_t crowds = 0;
  std::size_t joined = 0;
  std::size_t scored = 0;
  std::size_t boxes = 0;
  for (const LabelledImage& image : labels.images) {
    for (const Instance& instance : image.instances) {
      if (instance.crowd) ++crowds;
      if (instance.score) ++scored;
      if (!instance.crowd && !instance.mask) ++boxes;
      if (!instance.crowd && outline_of(instance).size() > 1) ++joined;
    }
  }
  if (crowds > 0) progress.warn(fmt::format("YOLO has no crowd regions: {} left out", crowds));
  if (scored > 0) progress.warn(fmt::format("YOLO labels have no scores: {} left out", scored));
  if (boxes > 0 && labels.has_masks()) {
    progress.warn(
        fmt::format("most YOLO tools cannot mix boxes with polygons: {} without an outline",
                    counted(boxes, "object")));
  }
  if (joined > 0) {
    progress.warn(fmt::format(
        "YOLO has one polygon an object: the pieces of {} were joined by lines of no width",
        counted(joined, "object")));
  }
}

}  // namespace

void write_labelme(const Labels& labels, const OutputTree& folder, Progress& progress) {
  write_each(labels, folder, "", progress, [&](const LabelledImage& image, fs::path name) {
    Json file = {{"version", "5.0.1"},
                 {"flags", Json::object()},
                 {"shapes", labelme_shapes(image, labels.classes)},
                 {"imagePath", name.filename().string()},
                 {"imageData", nullptr},
                 {"imageHeight", image.size.height},
                 {"imageWidth", image.size.width}};
    if (!image.camera.empty()) file["camera"] = image.camera;
    folder.write(name.replace_extension(".json"), to_text(file, 1));
  });
}

void write_yolo(const Labels& labels, const OutputTree& folder, Progress& progress) {
  folder.write("data.yaml", yolo_yaml(labels.classes));
  write_each(labels, folder, "images", progress, [&](const LabelledImage& image, fs::path name) {
    std::string text;
    for (const Instance& instance : image.instances) {
      if (!instance.crowd) text += yolo_line(instance, image.size);
    }
    folder.write("labels" / name.replace_extension(".txt"), text);
  });
  warn_of_yolo_limits(labels, progress);
}

fs::path name_inside(const std::string& name, const fs::path& reserved_folder) {
  fs::path inside;
  for (const fs::path& part : fs::path(name).relative_path()) {
    if (part != ".." && part != "." && part != reserved_folder && !part.empty()) inside /= part;
  }
  return inside.empty() ? "image" : inside;
}

}  // namespace lyco
