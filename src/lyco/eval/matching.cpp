#include "lyco/eval/matching.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace lyco {
namespace {

template <typename Shape>
double coco_overlap(const Shape& truth, const Shape& found, bool crowd) {
  if (!crowd) return iou(found, truth);
  const auto shared = static_cast<double>(intersection_area(found, truth));
  return shared > 0 ? shared / static_cast<double>(found.area()) : 0;
}

/// Whether the masks' bounds and areas alone rule out an IoU of kLeastIou.
bool too_far_apart(const Mask& a, const Mask& b) {
  const auto most = std::min<std::int64_t>({(a.bounds() & b.bounds()).area(), a.area(), b.area()});
  return static_cast<double>(most) < kLeastIou * static_cast<double>(a.area() + b.area() - most);
}

double coco_overlap(const Instance& truth, const Instance& found, Geometry geometry) {
  if (geometry == Geometry::kMask && truth.mask && found.mask) {
    if (!truth.crowd && too_far_apart(*truth.mask, *found.mask)) return 0;
    return coco_overlap(*truth.mask, *found.mask, truth.crowd);
  }
  return coco_overlap(truth.box, found.box, truth.crowd);
}

/// The left and right edges of its box and its mask together: a file may state any box.
std::pair<double, double> columns_of(const Instance& instance) {
  const Box& box = instance.box;
  const Box other =
      instance.mask && !instance.mask->empty() ? Box::of(instance.mask->bounds()) : box;
  return {std::min(box.x, other.x), std::max(box.right(), other.right())};
}

}  // namespace

Matcher::Matcher(const LabelledImage& truth, const LabelledImage& found, Geometry geometry)
    : truth_(&truth.instances), found_(&found.instances) {
  // Truth is sorted from left to right, so that a detection need only look at a strip of it.
  std::vector<std::pair<double, int>> by_left;
  double widest = 0;
  for (int t = 0; t < std::ssize(*truth_); ++t) {
    const auto [left, right] = columns_of((*truth_)[t]);
    by_left.emplace_back(left, t);
    widest = std::max(widest, right - left);
  }
  std::ranges::sort(by_left);
  for (int f = 0; f < std::ssize(*found_); ++f) {
    const auto [left, right] = columns_of((*found_)[f]);
    auto near = std::ranges::lower_bound(by_left, std::pair(left - widest - 1, 0));
    for (; near != by_left.end() && near->first < right; ++near) {
      const double overlap = coco_overlap((*truth_)[near->second], (*found_)[f], geometry);
      if (overlap >= kLeastIou) overlaps_.push_back({f, near->second, overlap});
    }
  }
}

const Matcher::Overlap* Matcher::best_free(std::span<const Overlap> overlaps,
                                           const MatchRule& rule) const {
  // Ordinary truth wins over ignored truth; then the higher overlap; then the later one.
  const auto rank = [&](const Overlap& overlap) {
    return std::tuple(matching_.truth[overlap.truth] != Outcome::kIgnored, overlap.iou,
                      overlap.truth);
  };
  const Overlap* best = nullptr;
  for (const Overlap& overlap : overlaps) {
    if (overlap.iou < rule.min_iou || taken_[overlap.truth]) continue;
    if (rule.by_class &&
        (*truth_)[overlap.truth].class_index != (*found_)[overlap.found].class_index)
      continue;
    if (best == nullptr || rank(overlap) > rank(*best)) best = &overlap;
  }
  return best;
}

const Matching& Matcher::match(const MatchRule& rule) {
  auto& [truth, found, partner] = matching_;
  truth.resize(truth_->size());
  found.assign(found_->size(), Outcome::kIgnored);
  partner.assign(found_->size(), -1);
  taken_.assign(truth_->size(), false);
  std::ranges::transform(*truth_, truth.begin(), [&](const Instance& instance) {
    return !instance.crowd && rule.in_scope(instance) ? Outcome::kUnpaired : Outcome::kIgnored;
  });

  auto overlap = overlaps_.begin();
  for (int f = 0; f < std::ssize(found) && score_of((*found_)[f]) >= rule.min_score; ++f) {
    const Instance& detection = (*found_)[f];
    const auto first = overlap;
    while (overlap != overlaps_.end() && overlap->found == f) ++overlap;
    const Overlap* best = best_free({first, overlap}, rule);
    if (best == nullptr) {
      if (rule.in_scope(detection)) found[f] = Outcome::kUnpaired;
      continue;
    }
    taken_[best->truth] = !(*truth_)[best->truth].crowd;
    if (truth[best->truth] == Outcome::kIgnored) continue;
    found[f] = truth[best->truth] = Outcome::kPaired;
    partner[f] = best->truth;
  }
  return matching_;
}

void sort_by_falling_score(std::vector<Instance>& found) {
  std::ranges::stable_sort(found, std::greater(), score_of);
}

bool is_near(const Instance& instance, cv::Size image_size) {
  return instance.box.long_side() >= 0.05 * std::max(image_size.width, image_size.height);
}

MatchRule near_fruit_rule(cv::Size image_size, double min_score) {
  return {.by_class = false, .min_score = min_score, .in_scope = [=](const Instance& instance) {
            return is_near(instance, image_size);
          }};
}

}  // namespace lyco
