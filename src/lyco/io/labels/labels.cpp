#include "lyco/io/labels/labels.h"

#include <algorithm>
#include <utility>

namespace lyco {

Instance Instance::of(const Box& box) { return {.box = box, .area = box.area()}; }

Instance Instance::of(Mask mask) {
  const Box box = Box::of(mask.bounds());
  const auto area = static_cast<double>(mask.area());
  return {.box = box, .mask = std::move(mask), .area = area};
}

Instance Instance::of(const Detection& fruit) {
  Instance instance = of(fruit.mask);
  instance.class_index = fruit.class_index;
  instance.score = fruit.score;
  return instance;
}

int Labels::add_class(const std::string& name) {
  const auto index = std::ranges::find(classes, name) - classes.begin();
  if (std::cmp_equal(index, classes.size())) classes.push_back(name);
  return static_cast<int>(index);
}

std::size_t Labels::fruit_count() const {
  std::size_t count = 0;
  for (const LabelledImage& image : images) {
    count += std::ranges::count(image.instances, false, &Instance::crowd);
  }
  return count;
}

bool Labels::has_masks() const {
  return std::ranges::any_of(images, [](const LabelledImage& image) {
    return std::ranges::any_of(image.instances,
                               [](const Instance& i) { return i.mask.has_value(); });
  });
}

}  // namespace lyco
