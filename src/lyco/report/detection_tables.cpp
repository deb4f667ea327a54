#include "lyco/report/detection_tables.h"

#include <ranges>

namespace lyco {
namespace {

/// A column of what `value` makes of a detection's sphere, where it has one.
auto of_sphere(double (*value)(const Sphere&, const Detection&)) {
  return [value](const Detection& one) {
    return one.sphere ? std::optional(value(*one.sphere, one)) : std::nullopt;
  };
}

}  // namespace

Table image_table(const std::vector<ImageCounts>& images) {
  TableOf table("images", images);
  table.with("image", &ImageCounts::image)
      .with("status", [](const ImageCounts& one) { return one.count ? "ok" : "failed"; })
      .with("count", &ImageCounts::count)
      .with("ripe", &ImageCounts::ripe)
      .with("unripe", &ImageCounts::unripe);
  if (images.empty()) return table;
  for (const std::string& name : std::views::keys(images.front().others))
    table.with("count_" + name, [name](const ImageCounts& one) { return one.others.at(name); });
  return table;
}

Table detection_table(const std::vector<Detection>& detections,
                      const std::vector<FruitClass>& classes) {
  return TableOf("detections", detections)
      .with("score", &Detection::score)
      .with("class", [&](const Detection& one) { return classes[one.class_index].name; })
      .with("ripe", &Detection::ripe)
      .with("red_fraction", &Detection::red_fraction)
      .with("x", [](const Detection& one) { return one.mask.bounds().x; })
      .with("y", [](const Detection& one) { return one.mask.bounds().y; })
      .with("width", [](const Detection& one) { return one.mask.bounds().width; })
      .with("height", [](const Detection& one) { return one.mask.bounds().height; })
      .with("area_px", [](const Detection& one) { return one.mask.area(); })
      .with("foreground", &Detection::foreground)
      .with("depth_mm", &Detection::depth_mm, 2)
      .with("diameter_mm",
            of_sphere([](auto& sphere, auto& /*one*/) { return sphere.diameter_mm; }), 2)
      .with("diameter_error_mm", of_sphere([](auto& sphere, auto& one) {
              return sphere.diameter_mm * one.disc.relative_error;
            }),
            2);
}

Table centre_table(const std::vector<Detection>& detections) {
  return TableOf("centres", detections)
      .with("centre_x_mm",
            of_sphere([](auto& sphere, auto& /*one*/) { return sphere.centre_mm.x; }))
      .with("centre_y_mm",
            of_sphere([](auto& sphere, auto& /*one*/) { return sphere.centre_mm.y; }))
      .with("centre_z_mm",
            of_sphere([](auto& sphere, auto& /*one*/) { return sphere.centre_mm.z; }));
}

}  // namespace lyco
