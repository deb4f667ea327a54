#include "lyco/detect/tiles.h"

#include <algorithm>
#include <cmath>

#include "lyco/core/image.h"

namespace lyco {
namespace {

// In the network's pixels.
constexpr int kLargestTile = 1280;
constexpr int kRim = 4;
constexpr int kOverlap = kLargestTiledFruit + 8 * kRim;
constexpr int kSampleSide = 384;
constexpr int kSmallFruit = 28;

constexpr double kMostMagnifiedPixels = 8.3e6;
/// A look of so few pixels costs little more than a sample of it would.
constexpr double kCheapLookPixels = 1600 * 1200;

/// A closer look that magnifies less adds nothing.
constexpr double kLeastGain = 1.5;
// Shares of the fruit found so far, which benchmarks/tiling.py and other_farms.py weigh.
constexpr double kSmallShare = 0.3;
constexpr double kAddedShare = 0.5;
constexpr double kClearScore = 0.45;
/// Two looks are not independent, so the weaker counts for less than it would by chance.
constexpr double kConfirmationWeight = 0.8;

double size_at(const Detection& fruit, double scale) {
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

/// A few small windows, spread over the image.
std::vector<cv::Rect> plan_sample(cv::Size image_size, double scale) {
  if (scale * scale * image_size.area() <= kCheapLookPixels) return plan_tiles(image_size, scale);
  const int side = std::min({cvCeil(kSampleSide / scale), image_size.width, image_size.height});
  std::vector<cv::Rect> windows;
  // No two share a row or a column, as fruit hang along rows and stems.
  for (const auto& [x, y] : {std::pair(0.1, 0.63), {0.37, 0.1}, {0.63, 0.9}, {0.9, 0.37}}) {
    windows.emplace_back(cvRound(x * (image_size.width - side)),
                         cvRound(y * (image_size.height - side)), side, side);
  }
  return windows;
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

bool calls_for_closer_look(Segmenter& segmenter, const cv::Mat& image, double last_scale,
                           double scale, std::span<const Detection> sure) {
  if (scale < kLeastGain * last_scale) return false;
  if (sure.empty() && last_scale < 1) return true;
  const auto share_of_sure = [&](std::ptrdiff_t count) {
    return static_cast<double>(count) / std::max(static_cast<double>(sure.size()), 1.0);
  };
  const auto is_small = [&](const Detection& fruit) {
    return size_at(fruit, last_scale) < kSmallFruit;
  };
  if (share_of_sure(std::ranges::count_if(sure, is_small)) > kSmallShare) return true;

  const std::vector<cv::Rect> sample = plan_sample(image.size(), scale);
  const double seen =
      std::min(static_cast<double>(sample.size()) * sample[0].area() / image.size().area(), 1.0);
  const auto is_new = [&](const Detection& fruit) {
    return std::ranges::none_of(sure,
                                [&](const Detection& known) { return repeats(fruit, known); });
  };
  const std::vector<Detection> found =
      look_closer(segmenter, image, sample, scale, kClearScore, sure);
  return share_of_sure(std::ranges::count_if(found, is_new)) > kAddedShare * seen;
}

std::vector<Detection> look_closer(Segmenter& segmenter, const cv::Mat& image,
                                   const std::vector<cv::Rect>& tiles, double scale,
                                   double min_score, std::span<const Detection> known) {
  const auto is_spot = [&](const Detection& fruit) {
    return std::ranges::any_of(known, [&](const Detection& other) {
      return size_at(other, scale) > kLargestTiledFruit && repeats(fruit, other);
    });
  };
  std::vector<Detection> small;
  for (const cv::Rect& tile : tiles) {
    for (Detection& fruit :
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

void confirm(std::span<Detection> closer, double scale, std::span<const Detection> earlier) {
  for (Detection& fruit : closer) {
    if (fruit.score < kLeastConfirmingScore || size_at(fruit, scale) >= 2 * kSmallFruit) continue;
    const auto same = std::ranges::find_if(earlier, [&](const Detection& other) {
      return other.score >= kLeastConfirmingScore && iou(fruit.mask, other.mask) > 0.5;
    });
    if (same == earlier.end()) continue;
    const double weaker = std::min(fruit.score, same->score);
    const double stronger = std::max(fruit.score, same->score);
    fruit.score = round_score(stronger + kConfirmationWeight * weaker * (1 - stronger));
  }
}

}  // namespace lyco
