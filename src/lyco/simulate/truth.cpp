#include "lyco/simulate/truth.h"

#include "lyco/core/table.h"
#include "lyco/io/table/csv.h"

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

Table position_table(const std::vector<TruePicture>& pictures) {
  TableOf table("positions", pictures);
  table.with("color", &TruePicture::name)
      .with("camera", &TruePicture::camera)
      .with("row", [](const TruePicture& one) { return one.exposure.row; })
      .with("side", [](const TruePicture& one) { return side_name(one.exposure.side); })
      .with(
          "position_mm", [](const TruePicture& one) { return one.exposure.true_position_mm; }, 2)
      .with("pass", [](const TruePicture& one) { return one.exposure.pass + 1; })
      .with("time_s", [](const TruePicture& one) { return one.exposure.time_s; }, 4);
  for (int axis = 0; const char* name : {"x_mm", "y_mm", "z_mm"}) {
    table.with(
        name,
        [i = axis++](const TruePicture& one) {
          return one.exposure.row_from_camera.translation()[i];
        },
        2);
  }
  for (int axis = 0; const char* name : {"rx", "ry", "rz"}) {
    table.with(
        name,
        [i = axis++](const TruePicture& one) { return one.exposure.row_from_camera.rvec()[i]; }, 6);
  }
  return table;
}

Table marker_table(const std::vector<TrueMarker>& markers) {
  return TableOf("markers", markers)
      .with("marker", &TrueMarker::id)
      .with("row", &TrueMarker::row)
      .with("side", [](const TrueMarker& one) { return side_name(one.side); })
      .with(
          "x_mm", [](const TrueMarker& one) { return one.centre_mm.x; }, 2)
      .with(
          "y_mm", [](const TrueMarker& one) { return one.centre_mm.y; }, 2)
      .with("z_mm", [](const TrueMarker& one) { return one.centre_mm.z; }, 2);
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
      detections_(open_coco(folder, "detections.json")) {}

void TruthFiles::add(const TruePicture& picture) {
  const Exposure& exposure = picture.exposure;
  pictures_.push_back({picture.name, picture.camera, picture.size, exposure});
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
    if (fruit.side != exposure.side && !greenhouse_->options.single_row) continue;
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
  write_csv(folder_ / "positions.csv", position_table(pictures_));
  if (greenhouse_->options.markers)
    write_csv(folder_ / "markers.csv", marker_table(greenhouse_->markers));

  const auto record = [&](const TrueFruit& fruit) { return records_[fruit.id - 1]; };
  const auto is_visible = [&](const TrueFruit& fruit) {
    return record(fruit).best_share >= kVisibleShare;
  };
  write_csv(
      folder_ / "fruit.csv",
      TableOf("fruit", greenhouse_->fruit)
          .with("fruit", &TrueFruit::id)
          .with("row", &TrueFruit::row)
          .with("side", [](const TrueFruit& fruit) { return side_name(fruit.side); })
          .with("plot", [&](const TrueFruit& fruit) { return greenhouse_->plots[fruit.plot].name; })
          .with(
              "x_mm", [](const TrueFruit& fruit) { return fruit.centre_mm.x; }, 2)
          .with(
              "y_mm", [](const TrueFruit& fruit) { return fruit.centre_mm.y; }, 2)
          .with(
              "z_mm", [](const TrueFruit& fruit) { return fruit.centre_mm.z; }, 2)
          .with("diameter_mm", &TrueFruit::diameter_mm, 2)
          .with("weight_g", &TrueFruit::weight_g, 2)
          .with("class", [](const TrueFruit& fruit) { return class_names()[fruit.class_index()]; })
          .with("ripe", &TrueFruit::ripe)
          .with(
              "best_share", [&](const TrueFruit& fruit) { return record(fruit).best_share; }, 3)
          .with("visible", is_visible)
          .with("labelled", [&](const TrueFruit& fruit) { return record(fruit).labelled; })
          .with("detected", [&](const TrueFruit& fruit) { return record(fruit).detected; }));
  std::vector<TrueFruit> visible;
  std::ranges::copy_if(greenhouse_->fruit, std::back_inserter(visible), is_visible);
  return visible;
}

}  // namespace lyco::sim
