#include "lyco/detect/result_files.h"

#include "lyco/formats/csv.h"
#include "lyco/labels/reader.h"

namespace lyco {
namespace {

std::vector<std::string> class_names(const std::vector<FruitClass>& classes) {
  std::vector<std::string> names(classes.size());
  std::ranges::transform(classes, names.begin(), &FruitClass::name);
  return names;
}

std::string detection_row(const std::string& image, std::int64_t id, const std::string& class_name,
                          const Fruit& fruit, const Measurement& measured) {
  const auto rounded = [](double mm) { return std::round(mm * 100) / 100; };
  std::optional<double> depth_mm;
  std::optional<double> diameter_mm;
  std::optional<double> error_mm;
  if (measured.depth_mm) depth_mm = rounded(*measured.depth_mm);
  if (measured.sphere) {
    diameter_mm = rounded(measured.sphere->diameter_mm);
    error_mm = rounded(measured.sphere->diameter_mm * measured.disc.relative_error);
  }
  const cv::Rect box = fruit.mask.bounds();
  return csv_row(image, id, fruit.score, class_name, fruit.ripe, fruit.red_fraction, box.x, box.y,
                 box.width, box.height, fruit.mask.area(), measured.foreground, depth_mm,
                 diameter_mm, error_mm);
}

}  // namespace

ImagesTable::ImagesTable(const OutputFolder& folder) : file_(folder.staged(kImagesTableName)) {
  file_.write("image,status,count,ripe,unripe\n");
}

void ImagesTable::add(const FrameResult& result) {
  const ImageCounts counts = ImageCounts::of(result);
  file_.write(
      csv_row(result.input.name, counts.status(), counts.count, counts.ripe, counts.unripe));
}

ResultFiles::ResultFiles(const OutputFolder& folder, const std::vector<FruitClass>& classes,
                         const std::vector<fs::path>& image_folders,
                         std::optional<double> min_score)
    : classes_(class_names(classes)),
      images_(folder),
      detections_(folder.staged(kDetectionsTableName)),
      coco_(folder.staged(kDetectionsName), folder.path(), classes_, image_folders, min_score) {
  detections_.write(
      "image,detection,score,class,ripe,red_fraction,x,y,width,height,area_px,foreground,depth_mm,"
      "diameter_mm,diameter_error_mm\n");
}

void ResultFiles::add(const FrameResult& result) {
  images_.add(result);
  if (result.failure) return;

  LabelledImage image{.name = result.input.name, .size = result.size, .camera = result.camera.name};
  for (std::size_t i = 0; const Fruit& fruit : result.fruit) {
    if (!result.measurements[i++].rejected()) image.instances.push_back(Instance::of(fruit));
  }
  std::int64_t next_id = coco_.add(image);
  for (std::size_t i = 0; const Fruit& fruit : result.fruit) {
    const Measurement& measured = result.measurements[i++];
    const std::int64_t id = measured.rejected() ? coco_.skip_id() : next_id++;
    detections_.write(detection_row(image.name, id, classes_[fruit.class_index], fruit, measured));
  }
}

void ResultFiles::commit() {
  images_.commit();
  detections_.commit();
  coco_.commit();
}

}  // namespace lyco
