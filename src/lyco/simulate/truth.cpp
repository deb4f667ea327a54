#include "lyco/simulate/truth.h"

#include "lyco/formats/csv.h"
#include "lyco/formats/data_table.h"

namespace lyco::sim {
namespace {

/// The objects of one picture in one COCO file.
struct Annotations {
  LabelledImage image;
  std::vector<int> fruit_ids;

  explicit Annotations(const TruePicture& picture)
      : image{.name = picture.name, .size = picture.size, .camera = picture.camera} {}

  void add(const Mask& mask, int class_index, int fruit_id, std::optional<double> score = {}) {
    Instance& instance = image.instances.emplace_back(Instance::of(mask));
    instance.class_index = class_index;
    instance.score = score;
    fruit_ids.push_back(fruit_id);
  }
};

CocoWriter open_coco(const fs::path& folder, const char* name) {
  return {folder / name, folder, class_names(), {folder.parent_path()}, std::nullopt};
}

/// An ellipse anywhere, of about a fruit's size.
Mask false_mask(cv::Size size, Random& random) {
  const double width = std::max(size.width, size.height) * random.uniform(0.03, 0.09);
  const double height = width * random.uniform(0.7, 1.3);
  return fill_ellipse({random.uniform(0, size.width - width),
                       random.uniform(0, size.height - height), width, height},
                      size);
}

}  // namespace

TruthFiles::TruthFiles(const fs::path& folder, const Greenhouse& greenhouse, DetectionFaults faults)
    : folder_(folder),
      greenhouse_(&greenhouse),
      faults_(faults),
      random_{greenhouse.options.seed, 1},
      records_(greenhouse.fruit.size()),
      near_(open_coco(folder, "near.json")),
      all_(open_coco(folder, "all.json")),
      detections_(open_coco(folder, "detections.json")),
      positions_(folder / "positions.csv") {
  positions_.write(csv_row("color", "camera", "row", "side", "position_mm"));
}

void TruthFiles::add(const TruePicture& picture) {
  const Exposure& exposure = picture.exposure;
  positions_.write(csv_row(picture.name, picture.camera, exposure.row, side_name(exposure.side),
                           round_to(exposure.true_position_mm, 2)));
  Annotations near(picture);
  Annotations all(picture);
  Annotations found(picture);
  const auto score = [&] { return round_to(random_.uniform(0.5, 1), 3); };
  for (const auto& [id, mask, share] : picture.masks) {
    const TrueFruit& fruit = greenhouse_->fruit_with(id);
    const bool labelled = share >= kLabelledShare;
    const bool detected = labelled && !random_.chance(faults_.missed);
    if (labelled) all.add(mask, fruit.class_index(), id);
    if (detected) found.add(mask, fruit.class_index(), id, score());
    if (labelled && random_.chance(faults_.false_rate)) {
      const Mask ghost = false_mask(picture.size, random_);
      if (!ghost.empty()) found.add(ghost, 0, 0, score());
    }
    if (fruit.side != exposure.side) continue;
    if (labelled) near.add(mask, fruit.class_index(), id);
    Record& record = records_[id - 1];
    record.best_share = std::max(record.best_share, share);
    record.labelled += static_cast<int>(labelled);
    record.detected += static_cast<int>(detected);
  }
  near_.add(near.image, near.fruit_ids);
  all_.add(all.image, all.fruit_ids);
  detections_.add(found.image, found.fruit_ids);
}

std::vector<TrueFruit> TruthFiles::commit() {
  for (CocoWriter* writer : {&near_, &all_, &detections_}) writer->commit();
  positions_.commit();

  std::vector<TrueFruit> visible;
  OutputFile table(folder_ / "fruit.csv");
  table.write(csv_row("fruit", "row", "side", "plot", "x_mm", "y_mm", "z_mm", "diameter_mm",
                      "weight_g", "class", "ripe", "best_share", "visible", "labelled",
                      "detected"));
  const std::vector<std::string> classes = class_names();
  for (const TrueFruit& fruit : greenhouse_->fruit) {
    const Record& record = records_[fruit.id - 1];
    const bool is_visible = record.best_share >= kVisibleShare;
    if (is_visible) visible.push_back(fruit);
    table.write(csv_row(fruit.id, fruit.row, side_name(fruit.side),
                        greenhouse_->plots[fruit.plot].name, round_to(fruit.centre_mm.x, 2),
                        round_to(fruit.centre_mm.y, 2), round_to(fruit.centre_mm.z, 2),
                        round_to(fruit.diameter_mm, 2), round_to(fruit.weight_g(), 2),
                        classes[fruit.class_index()], fruit.ripe(), round_to(record.best_share, 3),
                        is_visible, record.labelled, record.detected));
  }
  table.commit();
  return visible;
}

}  // namespace lyco::sim
