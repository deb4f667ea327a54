#include "lyco/detect/tiles.h"

#include <algorithm>
#include <cmath>

#include "lyco/formats/image.h"

namespace lyco {
namespace {

// In the network's pixels.
constexpr int kLargestTile = 1280;
constexpr int kRim = 4;
constexpr int kOverlap = kLargestTiledFruit + 8 * kRim;
constexpr int kSampleSide = 384;
constexpr int kSmallFruit = 28;

constexpr double kMostMagnifiedPixels = 8.3e6;

constexpr double kSmallShare = 0.1;
/// Two looks are not independent, so the weaker counts for less than it would by chance.
constexpr double kConfirmationWeight = 0.8;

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

double closest_scale(cv::Size image_size) {
  return std::clamp(std::sqrt(kMostMagnifiedPixels / image_size.area()), 1.0, 2.0);
}

std::vector<cv::Rect> plan_tiles(cv::Size image_size, double scale) {
  std::vector<cv::Rect> tiles;
  for (const cv::Range& rows : spans_along(image_size.height, scale)) {
    for (const cv::Range& columns : spans_along(image_size.width, scale)) {
      tiles.emplace_back(columns.start, rows.start, columns.size(), rows.size());
    }
  }
  return tiles;
}

std::vector<cv::Rect> plan_sample(cv::Size image_size, double scale) {
  const int side = std::min({cvCeil(kSampleSide / scale), image_size.width, image_size.height});
  std::vector<cv::Rect> windows;
  // No two share a row or a column, as fruit hang along rows and stems.
  for (const auto& [x, y] : {std::pair(0.1, 0.63), {0.37, 0.1}, {0.63, 0.9}, {0.9, 0.37}}) {
    windows.emplace_back(cvRound(x * (image_size.width - side)),
                         cvRound(y * (image_size.height - side)), side, side);
  }
  return windows;
}

bool hints_at_smaller_fruit(std::span<const Fruit> sure, double scale) {
  const auto small = std::ranges::count_if(
      sure, [&](const Fruit& fruit) { return size_at(fruit, scale) < kSmallFruit; });
  return static_cast<double>(small) > kSmallShare * static_cast<double>(sure.size());
}

std::vector<Fruit> look_closer(Segmenter& segmenter, const cv::Mat& image,
                               const std::vector<cv::Rect>& tiles, double scale, double min_score,
                               std::span<const Fruit> known) {
  const auto is_spot = [&](const Fruit& fruit) {
    return std::ranges::any_of(known, [&](const Fruit& other) {
      return size_at(other, scale) > kLargestTiledFruit && repeats(fruit, other);
    });
  };
  std::vector<Fruit> small;
  for (const cv::Rect& tile : tiles) {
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

void confirm(std::span<Fruit> closer, std::span<const Fruit> earlier) {
  for (Fruit& fruit : closer) {
    const auto same = std::ranges::find_if(
        earlier, [&](const Fruit& other) { return iou(fruit.mask, other.mask) > 0.5; });
    if (same == earlier.end()) continue;
    const double weaker = std::min(fruit.score, same->score);
    const double stronger = std::max(fruit.score, same->score);
    if (weaker >= kLeastConfirmingScore)
      fruit.score = round_score(stronger + kConfirmationWeight * weaker * (1 - stronger));
  }
}

}  // namespace lyco
