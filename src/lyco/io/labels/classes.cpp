#include "lyco/io/labels/classes.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for_each.h>

#include "lyco/core/error.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/measure/ripeness.h"

namespace lyco {
namespace {

void relabel_by_colour(Labels& labels) {
  labels.classes = {"unripe", "ripe"};
  tbb::parallel_for_each(labels.images, [&](LabelledImage& image) {
    if (image.instances.empty()) return;
    const cv::Mat pixels = load_image(labels, image);
    if (is_grey(pixels)) {
      throw Error("{}: image {}: is grey, so the colour rule cannot tell ripe from unripe",
                  labels.source.string(), image.name);
    }
    for (Instance& instance : image.instances) {
      const Mask mask = instance.mask ? *instance.mask : fill_ellipse(instance.box, image.size);
      instance.class_index = ripe_by_colour(red_fraction(pixels, mask)) ? 1 : 0;
    }
  });
}

}  // namespace

void use_classes(Labels& labels, std::vector<std::string> classes) {
  std::vector<int> new_index;
  for (const std::string& name : labels.classes) {
    const auto found = std::ranges::find(classes, name);
    new_index.push_back(found == classes.end() ? -1 : static_cast<int>(found - classes.begin()));
  }
  for (LabelledImage& image : labels.images) {
    for (Instance& instance : image.instances) {
      instance.class_index = new_index[instance.class_index];
    }
    std::erase_if(image.instances, [](const Instance& i) { return i.class_index < 0; });
  }
  labels.classes = std::move(classes);
}

std::vector<std::string> share_classes(const std::vector<Labels*>& sets) {
  Labels all;
  for (const Labels* labels : sets) {
    for (const std::string& name : labels->classes) all.add_class(name);
  }
  for (Labels* labels : sets) use_classes(*labels, all.classes);
  return all.classes;
}

std::set<std::string> used_classes(const Labels& labels) {
  std::vector<bool> used(labels.classes.size());
  for (const LabelledImage& image : labels.images) {
    for (const Instance& instance : image.instances) used[instance.class_index] = true;
  }
  std::set<std::string> names;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) names.insert(labels.classes[i]);
  }
  return names;
}

void drop_unused_classes(Labels& labels, const std::set<std::string>& candidates) {
  const std::set<std::string> used = used_classes(labels);
  std::vector<std::string> kept = labels.classes;
  std::erase_if(
      kept, [&](const auto& name) { return candidates.contains(name) && !used.contains(name); });
  use_classes(labels, std::move(kept));
}

void rename_classes(Labels& labels, const std::map<std::string, std::string>& renames) {
  Labels merged;
  for (std::string& name : labels.classes) {
    const auto rename = renames.find(name);
    if (rename != renames.end()) name = rename->second;
    if (rename == renames.end() || !name.empty()) merged.add_class(name);
  }
  use_classes(labels, merged.classes);
}

void apply_scheme(Labels& labels, ClassScheme scheme) {
  if (scheme == ClassScheme::kTwo) relabel_by_colour(labels);
  if (scheme == ClassScheme::kOne) {
    std::ranges::fill(labels.classes, "tomato");
    use_classes(labels, {"tomato"});
  }
}

void require_class(const std::set<std::string>& classes, const std::string& name,
                   std::string_view option) {
  if (classes.contains(name)) return;
  throw Error("{} names \"{}\", but the classes are: {}", option, name, fmt::join(classes, ", "));
}

void apply_class_options(const std::vector<Labels*>& sets, const ClassOptions& options) {
  std::set<std::string> known;
  for (const Labels* labels : sets) known.insert(labels->classes.begin(), labels->classes.end());
  for (const auto& [old_name, new_name] : options.renames)
    require_class(known, old_name, "--class-map");
  for (Labels* labels : sets) {
    rename_classes(*labels, options.renames);
    apply_scheme(*labels, options.scheme);
  }
}

}  // namespace lyco
