#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "lyco/io/labels/labels.h"

namespace lyco {

/// What overlap is measured on. Where either of a pair has no mask, it is their boxes.
enum class Geometry : std::uint8_t { kBox, kMask };

enum class Outcome : std::uint8_t { kPaired, kUnpaired, kIgnored };

inline constexpr double kLeastIou = 0.25;

struct MatchRule {
  double min_iou = 0.5;  ///< At least kLeastIou.
  bool by_class = true;
  double min_score =
      -std::numeric_limits<double>::infinity();  ///< Detections under it are ignored.
  /// Truth outside the scope is ignored, as are detections paired with it and unpaired detections
  /// outside the scope.
  std::function<bool(const Instance&)> in_scope = [](const Instance&) { return true; };
};

struct Matching {
  std::vector<Outcome> truth;
  std::vector<Outcome> found;
  std::vector<int> partner;  ///< For each detection the truth that it is paired with, or -1.
};

/// Pairs one image's detections with its truth as COCO does: by falling score, each takes the free
/// truth that it overlaps most, and a crowd region absorbs any number.
class Matcher {
 public:
  Matcher() = default;
  /// `found` is sorted by falling score. Both outlive the matcher.
  Matcher(const LabelledImage& truth, const LabelledImage& found, Geometry geometry);

  /// The result holds until the next call.
  const Matching& match(const MatchRule& rule);

 private:
  struct Overlap {
    int found;
    int truth;
    double iou;
  };

  const Overlap* best_free(std::span<const Overlap> overlaps, const MatchRule& rule) const;

  const std::vector<Instance>* truth_ = nullptr;
  const std::vector<Instance>* found_ = nullptr;
  std::vector<Overlap> overlaps_;  ///< Sorted by detection.
  std::vector<bool> taken_;
  Matching matching_;
};

/// Equal scores keep their order.
void sort_by_falling_score(std::vector<Instance>& found);

/// Whether the box spans at least 5% of the image's long side.
bool is_near(const Instance& instance, cv::Size image_size);
/// One class, IoU 0.5, near fruit only.
MatchRule near_fruit_rule(cv::Size image_size, double min_score);

}  // namespace lyco
