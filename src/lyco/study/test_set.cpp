#include "lyco/study/test_set.h"

#include "lyco/core/error.h"
#include "lyco/measure/ripeness.h"

namespace lyco {

Labels read_two_classes(const fs::path& source, const ReadOptions& options,
                        const std::map<std::string, std::string>& renames, Progress& progress) {
  Labels labels = read_labels(source, options, progress);
  if (labels.images.empty()) throw Error("{}: lists no images", source.string());
  apply_class_options({&labels}, {.renames = renames});
  if (!splits_by_ripeness(labels.classes)) {
    apply_scheme(labels, ClassScheme::kTwo);
    return labels;
  }
  std::vector<std::string> ripe_last = labels.classes;
  std::ranges::sort(ripe_last, {}, names_ripe_fruit);
  use_classes(labels, ripe_last);
  return labels;
}

std::vector<LabelCount> count_labels(const std::string& set, const Labels& labels) {
  std::vector<LabelCount> counts{{set, kAllCameras}};
  std::map<std::string, LabelCount> by_camera;
  for (const LabelledImage& image : labels.images) {
    LabelCount& of_camera =
        by_camera.try_emplace(image.camera, LabelCount{set, image.camera}).first->second;
    for (LabelCount* count : {&counts.front(), &of_camera}) {
      ++count->images;
      for (const Instance& instance : image.instances) {
        if (!instance.crowd) ++(instance.class_index == kRipeClass ? count->ripe : count->unripe);
      }
    }
  }
  by_camera.erase("");
  for (const auto& [camera, count] : by_camera) counts.push_back(count);
  return counts;
}

bool splits_by_ripeness(const std::vector<std::string>& classes) {
  return classes.size() == 2 && std::ranges::count_if(classes, names_ripe_fruit) == 1;
}

}  // namespace lyco
