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

}  // namespace

ResultFiles::ResultFiles(const OutputFolder& folder, const std::vector<FruitClass>& classes,
                         const std::vector<fs::path>& image_folders,
                         std::optional<double> min_score)
    : classes_(class_names(classes)),
      images_(folder.staged(kImagesTableName)),
      detections_(folder.staged(kDetectionsTableName)),
      coco_(folder.staged(kDetectionsName), folder.path(), classes_, image_folders, min_score) {
  images_.write("image,status,count,ripe,unripe\n");
  detections_.write(
      "image,detection,score,class,ripe,red_fraction,x,y,width,height,area_px,foreground,depth_mm,"
      "diameter_mm\n");
}

void ResultFiles::add(const ImageResult& result) {
  const std::string& name = result.input->name;
  const ImageCounts counts = ImageCounts::of(result);
  images_.write(csv_row(name, counts.status(), counts.count, counts.ripe, counts.unripe));
  if (result.failure) return;

  LabelledImage image{.name = name, .size = result.size};
  for (const Fruit& fruit : result.fruit) image.instances.push_back(Instance::of(fruit));
  std::int64_t id = coco_.add(image);
  constexpr std::optional<double> kWithoutDepth;
  for (const Fruit& fruit : result.fruit) {
    const cv::Rect box = fruit.mask.bounds();
    detections_.write(csv_row(name, id++, fruit.score, classes_[fruit.class_index], fruit.ripe,
                              fruit.red_fraction, box.x, box.y, box.width, box.height,
                              fruit.mask.area(), kWithoutDepth, kWithoutDepth, kWithoutDepth));
  }
}

void ResultFiles::commit() {
  images_.commit();
  detections_.commit();
  coco_.commit();
}

}  // namespace lyco
