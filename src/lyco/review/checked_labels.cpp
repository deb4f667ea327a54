#include "lyco/review/checked_labels.h"

#include "lyco/core/error.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/coco_writer.h"
#include "lyco/io/review_files.h"

namespace lyco::review {

const CheckedLabels::Image* CheckedLabels::image_of(int picture, const Results& results,
                                                    PictureStore& store) {
  if (images_.contains(picture)) return &images_.at(picture);
  Image image{results.pictures[picture].name, results.sizes[picture]};
  cv::Mat pixels;
  const std::optional<PictureSource> source = store.find(picture);
  if (!source) return nullptr;
  const std::optional<int> frame = source->frame;
  try {
    if (frame || image.size.empty()) pixels = store.read(picture);
  } catch (const Error&) {
    return nullptr;
  }
  if (!pixels.empty()) image.size = pixels.size();
  if (frame) {
    // Hidden, so that no later run takes them for photos.
    image.name = fmt::format(".frames/{:06}.jpg", picture + 1);
    write_file(results.folder / kReviewName / image.name, encode_image(pixels, ".jpg"));
  }
  return &(images_[picture] = image);
}

void CheckedLabels::write(const RunFolder& run, const Corrections& corrections,
                          PictureStore& store) {
  const Results& results = run.results;
  const fs::path path = results.folder / kCheckedLabelsName;
  std::vector<std::string> classes;
  classes.reserve(results.classes.size() + 1);
  for (const FruitClass& one : results.classes) classes.push_back(one.name);
  // What was left out may well be a fruit, of the row behind, so it is neither right nor wrong.
  classes.emplace_back("__ignore__");
  std::vector<fs::path> folders = results.picture_folders;
  folders.push_back(path.parent_path());
  CocoWriter file(path, path.parent_path(), classes, folders, std::nullopt);

  bool has_images = false;
  for (const int picture : corrections.checked_pictures()) {
    const Image* image = image_of(picture, results, store);
    if (image == nullptr) continue;
    LabelledImage labelled{.name = image->name, .size = image->size};
    for (const auto& [id, box] : corrections.shown_in(picture)) {
      const Fruit& whole = corrections.whole(id);
      if (whole.removed) continue;
      const std::optional<Mask> mask = run.mask_of(corrections.fruit(id));
      labelled.instances.push_back(mask ? Instance::of(*mask) : Instance::of(Box::of(box)));
      labelled.instances.back().class_index = whole.class_index;
      // By their scores, training knows the outlines that the model drew itself.
      if (!corrections.fruit(id).added) labelled.instances.back().score = whole.confidence;
    }
    for (const cv::Rect& box : results.left_out[picture]) {
      labelled.instances.push_back(Instance::of(Box::of(box)));
      labelled.instances.back().class_index = static_cast<int>(results.classes.size());
    }
    file.add(labelled);
    has_images = true;
  }
  if (has_images) {
    file.commit();
  } else {
    fs::remove(path);
  }
}

}  // namespace lyco::review
