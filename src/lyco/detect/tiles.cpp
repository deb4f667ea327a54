#include "lyco/detect/tiles.h"

#include <algorithm>

#include "lyco/formats/image.h"

namespace lyco {
namespace {

// In the network's pixels.
constexpr int kLargestTile = 1280;
constexpr int kRim = 4;
constexpr int kOverlap = kLargestTiledFruit + 8 * kRim;
constexpr int kSmallFruit = 28;

constexpr double kSmallShare = 0.1;

double size_at(const Fruit& fruit, double scale) {
  return scale * Box::of(fruit.mask.bounds()).long_side();
}

std::vector<cv::Range> spans_along(int length, double scale) {
  const double overlap = kOverlap / scale;
  const int count = std::max(cvCeil((length - overlap) / (kLargestTile / scale - overlap)), 1);
  const int side = std::min(cvCeil((length + (count - 1) * overlap) / count), length);
  std::vector<cv::Range> spans{{0, side}};
  for (int i = 1; i < count; ++i) {
    const int start = cvRound(1.0 * i * (length - side) / (count - 1));
    spans.emplace_back(start, start + side);
  }
  return spans;
}

/// Whether `bounds` reaches a side of `tile` beyond which the image goes on.
bool is_cut(cv::Rect bounds, cv::Rect tile, cv::Size image_size, double scale) {
  const int rim = cvCeil(kRim / scale);
  const cv::Rect reach =
      (bounds - cv::Point(rim, rim) + cv::Size(2 * rim, 2 * rim)) & cv::Rect({}, image_size);
  return (reach & tile) != reach;
}

}  // namespace

std::vector<cv::Rect> plan_tiles(cv::Size image_size, double scale) {
  std::vector<cv::Rect> tiles;
  for (const cv::Range& rows : spans_along(image_size.height, scale)) {
    for (const cv::Range& columns : spans_along(image_size.width, scale)) {
      tiles.emplace_back(columns.start, rows.start, columns.size(), rows.size());
    }
  }
  return tiles;
}

bool calls_for_closer_look(std::span<const Fruit> fruit, double scale, double sure_score) {
  int sure = 0;
  int small = 0;
  for (const Fruit& one : fruit) {
    if (one.score < sure_score) continue;
    ++sure;
    small += size_at(one, scale) < kSmallFruit ? 1 : 0;
  }
  return small >= kSmallShare * sure;
}

std::vector<Fruit> look_closer(Segmenter& segmenter, const cv::Mat& image, double scale,
                               double min_score, std::span<const Fruit> known) {
  const auto is_spot = [&](const Fruit& fruit) {
    return std::ranges::any_of(known, [&](const Fruit& other) {
      return size_at(other, scale) > kLargestTiledFruit && repeats(fruit, other);
    });
  };
  std::vector<Fruit> small;
  for (const cv::Rect& tile : plan_tiles(image.size(), scale)) {
    for (Fruit& fruit :
         segmenter.segment(image(tile), scale_size(tile.size(), scale), min_score, Sizes::kSmall)) {
      const cv::Rect bounds = fruit.mask.bounds() + tile.tl();
      if (fruit.mask.empty() || size_at(fruit, scale) > kLargestTiledFruit ||
          is_cut(bounds, tile, image.size(), scale))
        continue;
      fruit.mask = Mask::from_patch(image.size(), fruit.mask.patch(), bounds.tl());
      if (!is_spot(fruit)) small.push_back(std::move(fruit));
    }
  }
  return small;
}

}  // namespace lyco
