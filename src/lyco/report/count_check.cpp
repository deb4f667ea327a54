#include "lyco/report/count_check.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "lyco/core/text.h"
#include "lyco/detect/detector.h"
#include "lyco/eval/tally.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/measure/ripeness.h"
#include "lyco/report/evaluation_page.h"

namespace lyco {
namespace {

constexpr std::size_t kMostImagesCounted = 200;
constexpr std::size_t kImagesShown = 2;

struct CountedImage {
  Tally tally;
  std::optional<Page::Picture> picture;
};

/// Only the count matters here, so all fruit have one class, and other things none.
void keep_fruit_as_one(std::vector<Instance>& instances, const std::vector<std::string>& classes) {
  std::erase_if(instances, [&](const Instance& one) {
    return !one.crowd && !names_fruit(classes.at(one.class_index));
  });
  for (Instance& one : instances) one.class_index = 0;
}

std::vector<CountedImage> count_images(const Model& model, const Labels& truth,
                                       const std::string& device) {
  // Another tool's weights come without int8 ranges.
  const Detector detector(model,
                          {.precision = model.ranges.empty() ? "f32" : "auto", .device = device});
  std::vector<CountedImage> images(std::min(truth.images.size(), kMostImagesCounted));
  tbb::parallel_for(std::size_t{0}, images.size(), [&](std::size_t i) {
    LabelledImage labelled = truth.images[i * truth.images.size() / images.size()];
    const cv::Mat pixels = load_image(truth, labelled);
    LabelledImage found{.size = labelled.size};
    for (const Detection& fruit : detector.detect(pixels))
      found.instances.push_back(Instance::of(fruit));
    keep_fruit_as_one(labelled.instances, truth.classes);
    keep_fruit_as_one(found.instances, truth.classes);
    images[i].tally = Tally::of(Matcher(labelled, found, Geometry::kMask).match({}));
    if (i * kImagesShown % images.size() < kImagesShown)
      images[i].picture = draw_errors(pixels, labelled, found, 0);
  });
  return images;
}

CountCheck::Counts sum_of(const std::vector<CountedImage>& images) {
  CountCheck::Counts counts;
  for (const auto& [tally, picture] : images) {
    counts.count += static_cast<int>(tally.tp + tally.fp);
    counts.miscounted += std::abs(tally.fp - tally.fn);
  }
  return counts;
}

std::string count_error(const CountCheck::Counts& counts, int labelled) {
  if (labelled == 0) return "NA";
  const long percent = std::lround(100.0 * counts.count / labelled - 100);
  return fmt::format("{}{}%", percent > 0 ? "+" : "", percent);
}

}  // namespace

CountCheck check_counts(const Model* before, const Model& after, const Labels& truth,
                        const std::string& device) {
  const std::vector<CountedImage> now = count_images(after, truth, device);
  const std::vector<CountedImage> earlier =
      before != nullptr ? count_images(*before, truth, device) : std::vector<CountedImage>();
  CountCheck check{.images = static_cast<int>(now.size()), .after = sum_of(now)};
  if (before != nullptr) check.before = sum_of(earlier);
  const auto show = [&](const char* when, const CountedImage& image) {
    if (image.picture)
      check.pictures.push_back({when + image.picture->caption, image.picture->source});
  };
  for (std::size_t i = 0; i < now.size(); ++i) {
    check.labelled += static_cast<int>(now[i].tally.tp + now[i].tally.fn);
    if (before != nullptr) show("Before. ", earlier[i]);
    show(before != nullptr ? "After. " : "", now[i]);
  }
  return check;
}

std::string CountCheck::summary() const {
  const std::string now = count_error(after, labelled);
  return fmt::format(
      "error {}, on {} with {} fruit",
      before ? fmt::format("{} before and {} after", count_error(*before, labelled), now) : now,
      counted(images, "validation image"), labelled);
}

Json CountCheck::record() const {
  const auto of = [](const Counts& counts) {
    return Json{{"count", counts.count}, {"miscounted", counts.miscounted}};
  };
  return {{"images", images},
          {"labelled", labelled},
          {"before", before ? of(*before) : Json()},
          {"after", of(after)}};
}

void CountCheck::lead(Page& page) const {
  std::vector<Page::Headline> first{
      {count_error(after, labelled), before ? "count error after" : "count error"}};
  if (before) first.insert(first.begin(), {count_error(*before, labelled), "count error before"});
  page.headlines.insert(page.headlines.begin(), first.begin(), first.end());
  page.gallery = {"Images that it did not train on", error_keys(), pictures};
}

}  // namespace lyco
