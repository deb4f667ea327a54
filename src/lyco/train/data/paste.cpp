#include "lyco/train/data/paste.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lyco/train/data/views.h"

namespace lyco {
namespace {

/// Calls `visit(pixel, x, y, opacity)` for each pixel of `image` at which `opacity` is not 0.
template <typename Visit>
void for_each_covered(cv::Mat image, const cv::Mat& opacity, const Visit& visit) {
  for (int y = 0; y < image.rows; ++y) {
    auto* pixels = image.ptr<cv::Vec3b>(y);
    const uchar* shares = opacity.ptr(y);
    for (int x = 0; x < image.cols; ++x) {
      if (shares[x] > 0) visit(pixels[x], x, y, shares[x]);
    }
  }
}

uchar blend(int below, int above, int opacity) {
  return static_cast<uchar>((below * (255 - opacity) + above * opacity + 127) / 255);
}

}  // namespace

void cover(Example& crop, const cv::Mat& pixels, const cv::Mat& opacity, cv::Point origin) {
  const cv::Rect place = cv::Rect(origin, pixels.size()) & cv::Rect({}, crop.image.size());
  if (place.empty()) return;
  const cv::Mat above = pixels(place - origin);
  for_each_covered(crop.image(place), opacity(place - origin),
                   [&](cv::Vec3b& pixel, int x, int y, int share) {
                     for (int c = 0; c < 3; ++c)
                       pixel[c] = blend(pixel[c], above.at<cv::Vec3b>(y, x)[c], share);
                   });

  std::vector<Target> still_visible;
  for (Target& target : crop.targets) {
    const cv::Rect shared = target.pixels() & place;
    if (!shared.empty()) {
      cv::Mat hidden = target.coverage(shared - target.pixels().tl());
      hidden -= opacity(shared - origin);
      if (!trim_to_visible(target)) continue;
    }
    still_visible.push_back(std::move(target));
  }
  crop.targets = std::move(still_visible);
}

void paste_fruit(const Example& donor, const Target& fruit, cv::Point offset, Example& crop) {
  const cv::Rect place = fruit.pixels() + offset;
  cover(crop, donor.image(fruit.pixels()), fruit.coverage, place.tl());
  Target& pasted = crop.targets.emplace_back(fruit);
  pasted.coverage = fruit.coverage.clone();
  pasted.box = Box::of(place);
}

void recolour_fruit(cv::Mat& image, const Target& fruit, const cv::Vec3d& rgb) {
  // A pixel is the body's colour times its shading, plus white gloss. The weakest channel shows the
  // gloss, and the strongest the shading.
  const cv::Vec3d body(cv::mean(image(fruit.pixels()), fruit.coverage > 127).val);
  const double weakest = std::min({body[0], body[1], body[2]});
  const double strongest = std::max({body[0], body[1], body[2], 1.0});
  for_each_covered(image(fruit.pixels()), fruit.coverage,
                   [&](cv::Vec3b& pixel, int /*x*/, int /*y*/, int share) {
                     const auto [low, high] = std::minmax({pixel[0], pixel[1], pixel[2]});
                     const double gloss = std::max(low - high * weakest / strongest, 0.0);
                     const double shading = (high - gloss) / strongest;
                     for (int c = 0; c < 3; ++c)
                       pixel[c] = blend(pixel[c],
                                        cv::saturate_cast<uchar>(shading * rgb[c] + gloss), share);
                   });
}

}  // namespace lyco
