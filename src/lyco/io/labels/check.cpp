#include "lyco/io/labels/check.h"

#include <tbb/parallel_for.h>

#include <map>
#include <set>

#include "lyco/core/error.h"
#include "lyco/core/text.h"
#include "lyco/io/labels/pixels.h"

namespace lyco {
namespace {

constexpr double kTwinIou = 0.9;

std::string describe(const Instance& instance, const Labels& labels) {
  return fmt::format("the {} at x={:.0f}, y={:.0f}", labels.classes[instance.class_index],
                     instance.box.x, instance.box.y);
}

void check_instances(const Labels& labels, const LabelledImage& image,
                     std::vector<Finding>& findings) {
  const auto warn = [&](const Instance& instance, const std::string& cause) {
    findings.push_back({.message = fmt::format("{}: image {}: {} {}", labels.source.string(),
                                               image.name, describe(instance, labels), cause)});
  };
  const Box whole{0, 0, static_cast<double>(image.size.width),
                  static_cast<double>(image.size.height)};
  for (auto one = image.instances.begin(); one != image.instances.end(); ++one) {
    if (one->crowd) continue;
    if (one->mask && one->mask->empty()) warn(*one, "has an empty mask");
    if (intersection_area(one->box, whole) < one->box.area() / 2) {
      warn(*one, "lies mostly outside the image");
    }
    const auto twin = std::find_if(image.instances.begin(), one, [&](const Instance& other) {
      return !other.crowd && (one->mask && other.mask ? iou(*one->mask, *other.mask)
                                                      : iou(one->box, other.box)) > kTwinIou;
    });
    if (twin != one) warn(*one, fmt::format("repeats {}", describe(*twin, labels)));
  }
}

void check_names(const Labels& labels, std::vector<Finding>& findings) {
  std::set<std::string> images;
  for (const LabelledImage& image : labels.images) {
    if (images.insert(image.name).second) continue;
    findings.push_back(
        {true, fmt::format("{}: image {}: is labelled twice", labels.source.string(), image.name)});
  }
  std::map<std::string, std::string> by_spelling;
  for (const std::string& name : labels.classes) {
    std::string plain = lower_case(name);
    std::erase_if(plain, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    const auto [first, is_new] = by_spelling.try_emplace(plain, name);
    if (is_new) continue;
    findings.push_back(
        {.message = fmt::format(
             R"({0}: "{1}" and "{2}" are two classes; --class-map "{2}={1}" makes them one)",
             labels.source.string(), first->second, name)});
  }
}

}  // namespace

std::vector<Finding> check_labels(const Labels& labels) {
  std::vector<Finding> findings = labels.findings;
  check_names(labels, findings);
  // Labels that come without any images are whole in themselves, and good for scoring.
  const bool has_images = std::ranges::any_of(
      labels.images, [&](const LabelledImage& image) { return has_pixels(labels, image); });
  if (!has_images) {
    findings.push_back({.message = labels.source.string() +
                                   ": none of its images was found, so they were not "
                                   "checked; --images DIR says where they are"});
  }

  std::vector<std::vector<Finding>> by_image(labels.images.size());
  tbb::parallel_for(std::size_t{0}, by_image.size(), [&](std::size_t i) {
    check_instances(labels, labels.images[i], by_image[i]);
    try {
      if (has_images) load_image(labels, labels.images[i]);
    } catch (const Error& error) {
      by_image[i].push_back({true, error.what()});
    }
  });
  for (const std::vector<Finding>& some : by_image) {
    findings.insert(findings.end(), some.begin(), some.end());
  }
  return findings;
}

}  // namespace lyco
