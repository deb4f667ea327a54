#include "lyco/review/outliner.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "lyco/core/statistics.h"

namespace lyco::review {
namespace {

constexpr double kFaintestScore = 0.03;
constexpr int kCloseLookSize = 160;  ///< In the network's pixels.
constexpr int kLeastCloseLook = 24;  ///< In the picture's.
constexpr double kTakenIou = 0.6;
constexpr double kFillingIou = 0.7;

// benchmarks/review.py measures what these give.
/// How far a click falls from the middle of its fruit, as a share of the fruit's box.
constexpr double kClickDeviation = 0.11;
/// A missed fruit shows smaller than the found ones: by this factor, give or take e to this power.
constexpr double kMissedSize = 0.7;
constexpr double kLogSizeDeviation = 0.7;
constexpr double kSpeckSize = 0.15;  ///< Enlarged far enough, even noise looks like a fruit.
/// The scores of fruit that were missed are all low, and say little.
constexpr double kScorePower = 0.3;

double likelihood_of(const Detection& fruit, cv::Point2d click, double usual_size) {
  const Box box = box_of(fruit);
  const cv::Point2d offset = click - box.centre();
  const double off_centre = std::hypot(offset.x / box.width, offset.y / box.height);
  const double off_size = std::log(box.long_side() / (kMissedSize * usual_size));
  return std::pow(fruit.score, kScorePower) *
         std::exp(-(square(off_centre / kClickDeviation) + square(off_size / kLogSizeDeviation)) /
                  2);
}

cv::Rect square_around(cv::Point2d centre, double wanted_side, cv::Size size) {
  const int side =
      std::min({std::max(cvRound(wanted_side), kLeastCloseLook), size.width, size.height});
  return {std::clamp(cvRound(centre.x - side / 2.0), 0, size.width - side),
          std::clamp(cvRound(centre.y - side / 2.0), 0, size.height - side), side, side};
}

std::vector<Detection> whole_fruit_in(const Detector& detector, const cv::Mat& image,
                                      cv::Rect window, bool mirrored) {
  cv::Mat pixels = image(window).clone();
  if (mirrored) cv::flip(pixels, pixels, 1);
  const int rim = cvCeil(window.width / 80.0);
  std::vector<Detection> whole;
  for (Detection& fruit : detector.detect(pixels)) {
    cv::Rect bounds = fruit.mask.bounds();
    cv::Mat patch = fruit.mask.patch();
    if (mirrored) {
      cv::flip(patch, patch, 1);
      bounds.x = window.width - bounds.br().x;
    }
    bounds += window.tl();
    const cv::Rect reach =
        (bounds - cv::Point(rim, rim) + cv::Size(2 * rim, 2 * rim)) & cv::Rect({}, image.size());
    if ((reach & window) != reach) continue;
    fruit.mask = Mask::from_patch(image.size(), patch, bounds.tl());
    whole.push_back(std::move(fruit));
  }
  return whole;
}

}  // namespace

bool is_taken(const Box& box, const std::vector<Box>& taken) {
  return std::ranges::any_of(taken, [&](const Box& other) { return iou(box, other) > kTakenIou; });
}

Outliner::Outliner(const Model& model)
    : classes_(model.classes),
      whole_(model, {.min_score = kFaintestScore, .tiles = "off"}),
      close_(model, {.min_score = kFaintestScore / 3, .size = kCloseLookSize}) {}

std::vector<Detection> Outliner::faint_fruit(const cv::Mat& image) const {
  return whole_.detect(image);
}

std::vector<Detection> Outliner::look_around(const cv::Mat& image, cv::Point2d centre,
                                             const std::vector<double>& sides) const {
  std::vector<std::vector<Detection>> looks(sides.size());
  tbb::parallel_for(std::size_t{0}, looks.size(), [&](std::size_t i) {
    looks[i] =
        whole_fruit_in(close_, image, square_around(centre, sides[i], image.size()), i % 2 == 1);
  });
  std::vector<Detection> all;
  for (std::vector<Detection>& look : looks) std::ranges::move(look, std::back_inserter(all));
  return all;
}

std::optional<Detection> Outliner::at(const cv::Mat& image, cv::Point2d click,
                                      std::vector<Detection> faint, const std::vector<Box>& taken,
                                      double usual_size) const {
  std::vector<double> sides{1.2, 1.8, 2.7, 4, 6};
  for (double& side : sides) side *= usual_size;
  std::ranges::move(look_around(image, click, sides), std::back_inserter(faint));
  std::erase_if(faint, [&](const Detection& one) {
    const Box box = box_of(one);
    return !box.contains(click) || box.long_side() < kSpeckSize * usual_size ||
           is_taken(box, taken);
  });
  if (faint.empty()) return std::nullopt;
  // The looks vote: an outline counts for more, the more of the others agree with it.
  const auto support = [&](const Detection& one) {
    double votes = 0;
    for (const Detection& other : faint)
      votes += likelihood_of(other, click, usual_size) * iou(box_of(one), box_of(other));
    return votes * likelihood_of(one, click, usual_size);
  };
  return *std::ranges::max_element(faint, {}, support);
}

std::optional<Detection> Outliner::in(const cv::Mat& image, const Box& box) const {
  const double side = box.long_side();
  const std::vector<Detection> found =
      look_around(image, box.centre(), {1.5 * side, 2.2 * side, 3.2 * side});
  const auto fit = [&](const Detection& one) { return iou(box_of(one), box); };
  const auto best = std::ranges::max_element(found, {}, fit);
  if (best == found.end() || fit(*best) < kFillingIou) return std::nullopt;
  return *best;
}

}  // namespace lyco::review
