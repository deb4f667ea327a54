#include "lyco/io/labels/coco_writer.h"

#include <fmt/ranges.h>

#include "lyco/core/version.h"
#include "lyco/io/json.h"
#include "lyco/io/rle.h"

namespace lyco {
namespace {

Json segmentation_of(const Instance& instance) {
  // COCO's tools take a crowd's segmentation to be run-length coded.
  if (instance.mask && (instance.polygons.empty() || instance.crowd)) {
    const cv::Size size = instance.mask->image_size();
    return {{"size", {size.height, size.width}}, {"counts", encode_rle(*instance.mask)}};
  }
  Json parts = Json::array();
  for (const Polygon& polygon : instance.polygons) {
    Json& numbers = parts.emplace_back(Json::array());
    for (const cv::Point2d& point : polygon) numbers.insert(numbers.end(), {point.x, point.y});
  }
  return parts;
}

const char* separator(std::int64_t written) { return written == 0 ? "\n" : ",\n"; }

}  // namespace

CocoWriter::CocoWriter(const fs::path& path, const fs::path& home,
                       const std::vector<std::string>& classes,
                       const std::vector<fs::path>& image_folders, std::optional<double> min_score)
    : file_(path) {
  Json info = {{"description", fmt::format("Written by lyco {}", kVersion)},
               {"image_folders", Json::array()}};
  for (const fs::path& folder : image_folders) {
    info["image_folders"].push_back(
        fs::proximate(fs::absolute(folder / "."), fs::absolute(home / ".")).generic_string());
  }
  if (min_score) info["min_score"] = *min_score;
  Json categories = Json::array();
  for (const std::string& name : classes) {
    categories.push_back({{"id", categories.size() + 1}, {"name", name}});
  }
  file_.write(fmt::format("{{\"info\":{},\n\"categories\":{},\n\"annotations\":[", to_text(info),
                          to_text(categories)));
}

std::int64_t CocoWriter::add(const LabelledImage& image, std::span<const int> fruit_ids) {
  Json entry = {{"id", image_count_ + 1},
                {"file_name", image.name},
                {"width", image.size.width},
                {"height", image.size.height}};
  if (!image.camera.empty()) entry["camera"] = image.camera;
  images_ += separator(image_count_++) + to_text(entry);

  const std::int64_t first = last_id_ + 1;
  for (const Instance& instance : image.instances) {
    const Box& box = instance.box;
    std::string extras = instance.score ? fmt::format("\"score\":{},", *instance.score) : "";
    if (!fruit_ids.empty()) {
      extras += fmt::format("\"fruit_id\":{},", fruit_ids[last_id_ + 1 - first]);
    }
    file_.write(fmt::format(
        R"({}{{"id":{},"image_id":{},"category_id":{},{}"bbox":[{},{},{},{}],"area":{},"iscrowd":{:d},"segmentation":{}}})",
        separator(annotation_count_), ++last_id_, image_count_, instance.class_index + 1, extras,
        box.x, box.y, box.width, box.height, instance.area, instance.crowd,
        to_text(segmentation_of(instance))));
    ++annotation_count_;
  }
  return first;
}

void CocoWriter::commit() {
  file_.write("],\n\"images\":[");
  file_.write(images_);
  file_.write("]}\n");
  file_.commit();
}

}  // namespace lyco
