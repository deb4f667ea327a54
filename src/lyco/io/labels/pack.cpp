#include "lyco/io/labels/pack.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/coco_writer.h"
#include "lyco/io/labels/folder_writers.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/io/labels/writer.h"

namespace lyco {
namespace {

void shrink(Instance& instance, cv::Size from, cv::Size to) {
  const cv::Point2d scale(1.0 * to.width / from.width, 1.0 * to.height / from.height);
  instance.box = instance.box.scaled(scale.x, scale.y);
  instance.area *= scale.x * scale.y;
  for (Polygon& polygon : instance.polygons) {
    for (cv::Point2d& point : polygon) point = {point.x * scale.x, point.y * scale.y};
  }
  if (!instance.mask) return;
  const Box box = Box::of(instance.mask->bounds()).scaled(scale.x, scale.y);
  const cv::Point corner = cv::Point2d(box.x, box.y);
  const cv::Size sides(std::max(cvRound(box.right()) - corner.x, 1),
                       std::max(cvRound(box.bottom()) - corner.y, 1));
  cv::Mat patch = cv::Mat::zeros(sides, CV_8U);
  if (!instance.mask->empty()) resize_image(instance.mask->patch(), patch, sides);
  instance.mask = Mask::from_patch(to, patch > 127, corner);
}

/// Returns the file of `image`, and changes its labels to fit that.
std::string shrink(const Labels& labels, LabelledImage& image, int size, fs::path& name) {
  const double scale = 1.0 * size / std::max(image.size.width, image.size.height);
  if (scale >= 1) return image_bytes(labels, image);
  cv::Mat pixels;
  resize_image(load_image(labels, image), pixels, scale_size(image.size, scale));
  for (Instance& instance : image.instances) shrink(instance, image.size, pixels.size());
  image.size = pixels.size();
  name.replace_extension(".jpg");
  return encode_image(pixels, ".jpg");
}

}  // namespace

void pack_labels(Labels labels, int size, const fs::path& folder) {
  require_vacant(folder);
  const OutputTree tree(folder / "images");
  tbb::parallel_for(std::size_t{0}, labels.images.size(), [&](std::size_t i) {
    LabelledImage& image = labels.images[i];
    // The number keeps apart the images of one name, and keeps their order.
    fs::path name = fmt::format("{:06}-{}", i, name_inside(image.name).filename().string());
    const std::string bytes = shrink(labels, image, size, name);
    tree.write(name, bytes);
    image.name = ("images" / name).generic_string();
  });
  tree.commit();
  CocoWriter writer(folder / "annotations.json", folder, labels.classes, {}, labels.min_score);
  for (const LabelledImage& image : labels.images) writer.add(image);
  writer.commit();
}

}  // namespace lyco
