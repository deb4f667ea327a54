#include "lyco/run/detection_files.h"

#include <algorithm>

#include "lyco/io/labels/reader.h"
#include "lyco/report/detection_tables.h"

namespace lyco {
namespace {

std::vector<std::string> class_names(const std::vector<FruitClass>& classes) {
  std::vector<std::string> names(classes.size());
  std::ranges::transform(classes, names.begin(), &FruitClass::name);
  return names;
}

}  // namespace

DetectionFiles::DetectionFiles(const OutputFolder& folder, const DetectorInfo& info,
                               const std::vector<fs::path>& image_folders)
    : classes_(info.classes),
      table_(folder.staged(kDetectionsTableName), numbered_table({}, {})),
      coco_(folder.staged(kDetectionsName), folder.path(), class_names(classes_), image_folders,
            info.options.min_score) {}

Table DetectionFiles::numbered_table(const FrameResult& result,
                                     const std::vector<std::int64_t>& ids) const {
  Table table{.size = ids.size()};
  table.add("image", [&](std::size_t /*line*/) { return result.frame.name; })
      .add("detection", [&](std::size_t i) { return ids[i]; });
  std::ranges::move(detection_table(result.detections, classes_).columns,
                    std::back_inserter(table.columns));
  return table;
}

void DetectionFiles::add(const FrameResult& result) {
  if (result.failure) return;
  LabelledImage image{
      .name = result.frame.name, .size = result.size, .camera = result.frame.camera.name};
  for (const Detection& detection : result.detections) {
    if (!detection.rejected()) image.instances.push_back(Instance::of(detection));
  }
  std::int64_t next_id = coco_.add(image);
  std::vector<std::int64_t> ids;
  ids.reserve(result.detections.size());
  for (const Detection& detection : result.detections)
    ids.push_back(detection.rejected() ? coco_.skip_id() : next_id++);
  table_.add(numbered_table(result, ids));
}

void DetectionFiles::commit() {
  table_.commit();
  coco_.commit();
}

}  // namespace lyco
