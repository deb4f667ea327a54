#include "lyco/train/data/dataset.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "lyco/detect/detector.h"
#include "lyco/io/image/image_file.h"
#include "lyco/io/labels/pixels.h"
#include "lyco/train/data/stages.h"

namespace lyco {
namespace {

constexpr std::int64_t kCachedPixels = 1'000'000'000;

std::vector<Target> scale_targets(const LabelledImage& image, cv::Size scaled,
                                  std::size_t classes) {
  const double along_x = static_cast<double>(scaled.width) / image.size.width;
  const double along_y = static_cast<double>(scaled.height) / image.size.height;
  std::vector<Target> targets;
  for (const Instance& instance : image.instances) {
    const Mask mask = instance.mask ? *instance.mask : fill_ellipse(instance.box, image.size);
    if (mask.empty()) continue;
    const bool graded = std::cmp_less(instance.class_index, classes);
    Target& target =
        targets.emplace_back(Target{.box = Box::of(mask.bounds()).scaled(along_x, along_y),
                                    .class_index = graded ? instance.class_index : 0,
                                    .outlined = instance.mask.has_value(),
                                    .crowd = instance.crowd,
                                    .class_shows = graded});
    cv::resize(mask.patch(), target.coverage,
               scale_size(mask.bounds().size(), std::min(along_x, 1.0)), 0, 0, cv::INTER_AREA);
  }
  return targets;
}

/// The long side that nine in ten of the set's fruit reach, as a share of their image's.
double least_labelled_share(const Labels& labels) {
  std::vector<double> shares;
  for (const LabelledImage& image : labels.images) {
    for (const Instance& fruit : image.instances) {
      if (!fruit.crowd)
        shares.push_back(fruit.box.long_side() / std::max(image.size.width, image.size.height));
    }
  }
  std::ranges::sort(shares);
  return shares.empty() ? 0 : shares[shares.size() / 10];
}

double odds_of(const LabelledImage& image) { return std::pow(image.instances.size() + 1, 0.7); }

}  // namespace

Dataset::Dataset(const std::vector<Labels>& sets, const Model& model,
                 std::span<const double> shares)
    : has_stages_(std::ranges::equal(model.classes, kStageNames, {}, &FruitClass::name)) {
  std::size_t cached = 0;
  std::int64_t pixels = 0;
  for (std::size_t set = 0; const Labels& labels : sets) {
    const double weight =
        shares.empty()
            ? 1
            : shares[set++] / std::transform_reduce(labels.images.begin(), labels.images.end(), 0.0,
                                                    std::plus(), odds_of);
    const double least_share = least_labelled_share(labels);
    for (const LabelledImage& image : labels.images) {
      const cv::Size size = network_size(image.size, model.size, model.short_side);
      entries_.push_back(
          {&labels,
           &image,
           {.size = size, .least_labelled = least_share * std::max(size.width, size.height)}});
      const double odds = weight * odds_of(image);
      summed_odds_.push_back(odds + (summed_odds_.empty() ? 0 : summed_odds_.back()));
      pixels += entries_.back().stored_size().area();
      if (pixels <= kCachedPixels) ++cached;
    }
  }
  tbb::parallel_for(std::size_t{0}, entries_.size(), [&](std::size_t i) {
    Entry& entry = entries_[i];
    entry.photo.targets = scale_targets(*entry.image, entry.photo.size, model.classes.size());
    Photo only_checked;
    entry.load_into(i < cached ? entry.photo : only_checked);
  });
}

Photo Dataset::draw(Random& random) const {
  return at(std::ranges::lower_bound(summed_odds_, random.uniform(0, summed_odds_.back())) -
            summed_odds_.begin());
}

Photo Dataset::at(std::size_t index) const {
  Photo photo = entries_[index].photo;
  if (photo.pixels.empty()) entries_[index].load_into(photo);
  return photo;
}

cv::Size Dataset::Entry::stored_size() const {
  return image->size.width < photo.size.width ? image->size : photo.size;
}

void Dataset::Entry::load_into(Photo& loaded) const {
  resize_image(load_image(*labels, *image), loaded.pixels, stored_size());
  resize_image(loaded.pixels, loaded.halved, scale_size(stored_size(), 0.5));
}

}  // namespace lyco
