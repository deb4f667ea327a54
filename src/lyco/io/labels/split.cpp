#include "lyco/io/labels/split.h"

#include <map>
#include <numeric>

#include "lyco/core/error.h"
#include "lyco/core/random.h"
#include "lyco/core/text.h"

namespace lyco {
namespace {

/// For each of `count` frames in order, whether it is for validation.
std::vector<bool> choose_validation(int count, const SplitOptions& options, Random& random) {
  std::vector<bool> chosen(count);
  if (count < 2) return chosen;
  const int run_length = std::min(options.neighbours, (count + 1) / 2);
  std::vector<int> runs((count + run_length - 1) / run_length);
  std::iota(runs.begin(), runs.end(), 0);
  random.shuffle(runs);
  runs.pop_back();  // One run always trains.

  int taken = 0;
  for (const int run : runs) {
    const int length = std::min(run_length, count - run * run_length);
    if (taken > 0 && taken + length / 2.0 > options.val_share * count) break;
    std::fill_n(chosen.begin() + std::ptrdiff_t{run} * run_length, length, true);
    taken += length;
  }
  return chosen;
}

}  // namespace

Split split_labels(const Labels& labels, const SplitOptions& options) {
  std::map<std::string, std::vector<const LabelledImage*>> by_camera;
  for (const LabelledImage& image : labels.images) by_camera[image.camera].push_back(&image);

  const Labels empty{
      .source = labels.source, .image_folders = labels.image_folders, .classes = labels.classes};
  Split split{empty, empty};
  Random random{options.seed};
  for (auto& [camera, images] : by_camera) {
    std::ranges::stable_sort(images, natural_less, &LabelledImage::name);
    const auto chosen = choose_validation(static_cast<int>(images.size()), options, random);
    for (std::size_t i = 0; i < images.size(); ++i) {
      (chosen[i] ? split.val : split.train).images.push_back(*images[i]);
    }
  }
  if (split.val.images.empty()) {
    throw Error("{}: has too few images to split: a camera needs at least two",
                labels.source.string());
  }
  return split;
}

}  // namespace lyco
