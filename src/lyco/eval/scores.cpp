#include "lyco/eval/scores.h"

#include <algorithm>

namespace lyco {
namespace {

constexpr const char* kUnknownCamera = "unknown";

void add_by_class(const Matching& matching, const LabelledImage& truth, const LabelledImage& found,
                  std::vector<Tally>& by_class) {
  for (std::size_t i = 0; i < matching.found.size(); ++i) {
    Tally& tally = by_class[found.instances[i].class_index];
    if (matching.found[i] == Outcome::kPaired) ++tally.tp;
    if (matching.found[i] == Outcome::kUnpaired) ++tally.fp;
  }
  for (std::size_t i = 0; i < matching.truth.size(); ++i) {
    if (matching.truth[i] == Outcome::kUnpaired) ++by_class[truth.instances[i].class_index].fn;
  }
}

void add_confusion(const Matching& matching, const LabelledImage& truth, const LabelledImage& found,
                   std::vector<std::vector<int>>& confusion) {
  for (std::size_t i = 0; i < matching.found.size(); ++i) {
    if (matching.found[i] == Outcome::kIgnored) continue;
    const int partner = matching.partner[i];
    auto& row = partner < 0 ? confusion.back() : confusion[truth.instances[partner].class_index];
    ++row[found.instances[i].class_index];
  }
  for (std::size_t i = 0; i < matching.truth.size(); ++i) {
    if (matching.truth[i] == Outcome::kUnpaired) ++confusion[truth.instances[i].class_index].back();
  }
}

void add_image(const LabelledImage& truth, const LabelledImage& found, Matcher& matcher,
               bool by_camera, Scores& scores) {
  ImageScores& image = scores.images.emplace_back();
  for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
    MatchesAtIou& matches = scores.matches.at(i);
    const Matching& matching =
        matcher.match({.min_iou = matches.iou, .min_score = scores.min_score});
    const Tally tally = image.at_iou.at(i) = Tally::of(matching);
    matches.all.tally += tally;
    if (by_camera) matches.by_camera[truth.camera.empty() ? kUnknownCamera : truth.camera] += tally;
    add_by_class(matching, truth, found, matches.by_class);
  }
  image.near = Tally::of(matcher.match(near_fruit_rule(truth.size, scores.min_score)));
  scores.near.tally += image.near;

  const Matching& as_one = matcher.match({.by_class = false, .min_score = scores.min_score});
  add_confusion(as_one, truth, found, scores.confusion);
  const Tally fruit = Tally::of(as_one);
  image.labelled = fruit.tp + fruit.fn;
  image.counted = fruit.tp + fruit.fp;
}

/// An image's row for the bootstrap: its count's error and bias, then three numbers for each tally.
enum Column : std::uint8_t {
  kErrorColumn = 0,
  kBiasColumn = 1,
  kNearColumn = 2,
  kFirstIouColumn = 5
};

cv::Mat image_rows(const std::vector<ImageScores>& images) {
  std::vector<int> cells;
  for (const ImageScores& image : images) {
    const int excess = image.counted - image.labelled;
    cells.insert(cells.end(),
                 {std::abs(excess), excess, image.near.tp, image.near.fp, image.near.fn});
    for (const Tally& tally : image.at_iou) {
      cells.insert(cells.end(), {tally.tp, tally.fp, tally.fn});
    }
  }
  return images.empty() ? cv::Mat()
                        : cv::Mat(cells, true).reshape(1, static_cast<int>(images.size()));
}

void add_intervals(const Bootstrap& bootstrap, int column, Matches& matches) {
  const auto interval = [&](std::optional<double> (Tally::*figure)() const) {
    return bootstrap.interval([&](const int* sums) {
      return (Tally{sums[column], sums[column + 1], sums[column + 2]}.*figure)();
    });
  };
  matches.precision = interval(&Tally::precision);
  matches.recall = interval(&Tally::recall);
  matches.f1 = interval(&Tally::f1);
}

CountScores score_counts(const std::vector<ImageScores>& images, const Bootstrap& bootstrap) {
  CountScores counts;
  int error = 0;
  for (const ImageScores& image : images) {
    counts.labelled += image.labelled;
    counts.counted += image.counted;
    error += std::abs(image.counted - image.labelled);
  }
  const auto per_image = [&](int sum) { return ratio(sum, static_cast<double>(images.size())); };
  counts.error = per_image(error);
  counts.bias = per_image(counts.counted - counts.labelled);
  counts.error_interval =
      bootstrap.interval([&](const int* sums) { return per_image(sums[kErrorColumn]); });
  counts.bias_interval =
      bootstrap.interval([&](const int* sums) { return per_image(sums[kBiasColumn]); });
  return counts;
}

}  // namespace

Scores score(const Labels& truth, const Labels& found, double min_score) {
  const std::size_t classes = truth.classes.size();
  Scores scores{.classes = truth.classes,
                .min_score = min_score,
                .confusion = std::vector(classes + 1, std::vector<int>(classes + 1))};
  for (std::size_t i = 0; i < kPaperIous.size(); ++i) {
    scores.matches.at(i) = {.iou = kPaperIous.at(i), .by_class = std::vector<Tally>(classes)};
  }

  const auto outlined = [](const Labels& labels) {
    return labels.has_masks() || labels.fruit_count() == 0;
  };
  std::vector<Matcher> matchers = make_matchers(truth, found, Geometry::kBox);
  scores.bbox = score_coco(truth, found, matchers);
  if (outlined(truth) && outlined(found)) {
    matchers = make_matchers(truth, found, Geometry::kMask);
    scores.segm = score_coco(truth, found, matchers);
  }

  const bool by_camera =
      !std::ranges::all_of(truth.images, &std::string::empty, &LabelledImage::camera);
  for (std::size_t i = 0; i < matchers.size(); ++i) {
    add_image(truth.images[i], found.images[i], matchers[i], by_camera, scores);
  }
  const Bootstrap bootstrap(image_rows(scores.images));
  add_intervals(bootstrap, kNearColumn, scores.near);
  for (int i = 0; i < std::ssize(kPaperIous); ++i) {
    add_intervals(bootstrap, kFirstIouColumn + 3 * i, scores.matches.at(i).all);
  }
  scores.counts = score_counts(scores.images, bootstrap);
  return scores;
}

}  // namespace lyco
