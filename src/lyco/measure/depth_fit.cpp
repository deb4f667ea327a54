#include "lyco/measure/depth_fit.h"

#include <algorithm>

#include "lyco/core/statistics.h"
#include "lyco/measure/depth_filter.h"
#include "lyco/measure/occlusion.h"

namespace lyco {
namespace {

/// How often depth jumps between two points that lie twice the reach of bleeding apart.
struct Jumps {
  int pairs = 0;  ///< With a reading at both points.
  int jumps = 0;
  int at_holes = 0;  ///< Pairs with a reading at one. Holes follow edges as well.

  void add(double a, double b) {
    constexpr double kLeastJump = 0.06;  // A ball's own surface changes less.
    if (a > 0 && b > 0) {
      ++pairs;
      jumps += std::abs(a - b) > kLeastJump * std::min(a, b) ? 1 : 0;
    } else if (a > 0 || b > 0) {
      ++at_holes;
    }
  }
  int total() const { return pairs + at_holes; }
  double share() const { return jumps / std::max<double>(pairs, 1); }
  double share_with_holes() const { return (jumps + at_holes) / std::max<double>(total(), 1); }
};

/// Aligned depth jumps across the fruit's outlines and seldom within them. Depth from another view
/// jumps as often within as across.
class AlignmentTest {
 public:
  explicit AlignmentTest(const cv::Mat& depth) : depth_(depth), reach_(bleeding_px(depth.size())) {}

  void add(const Mask& mask) {
    constexpr int kLines = 6;
    const cv::Rect box = mask.bounds();
    if (std::min(box.width, box.height) < kLeastChord * reach_) return;
    for (int line = 1; line < kLines; ++line) {
      add_chord(mask, {box.x, box.y + box.height * line / kLines}, {1, 0}, box.width);
      add_chord(mask, {box.x + box.width * line / kLines, box.y}, {0, 1}, box.height);
    }
  }

  DepthFit verdict() const {
    constexpr int kLeastPairs = 40;
    if (across_.total() < kLeastPairs || within_.total() < kLeastPairs) return DepthFit::kUnknown;
    if (within_.share_with_holes() < 0.5 * across_.share_with_holes()) return DepthFit::kGood;
    // Holes alone prove nothing, as a glossy skin has them too.
    const bool is_broken = within_.jumps >= 6 && within_.share() > 0.07;
    return is_broken && within_.share() > 0.5 * across_.share() &&
                   within_.share_with_holes() > 0.75 * across_.share_with_holes()
               ? DepthFit::kMisaligned
               : DepthFit::kUnknown;
  }

 private:
  static constexpr int kLeastChord = 5;  ///< In units of `reach_`.

  /// Follows a line of `length` pixels through the mask, if that enters and leaves it once.
  void add_chord(const Mask& mask, cv::Point start, cv::Point way, int length) {
    int first = 0;
    int last = length - 1;
    while (first < last && !holds(mask, start + first * way)) ++first;
    while (first < last && !holds(mask, start + last * way)) --last;
    if (last - first < kLeastChord * reach_) return;
    for (int at = first + reach_; at < last; at += reach_) {
      if (!holds(mask, start + at * way)) return;
    }
    const auto add = [&](Jumps& jumps, int at) {
      const cv::Point before = start + (at - reach_) * way;
      const cv::Point after = start + (at + reach_) * way;
      const cv::Rect image({}, depth_.size());
      if (image.contains(before) && image.contains(after))
        jumps.add(reading_at(depth_, before), reading_at(depth_, after));
    };
    add(across_, first);
    add(across_, last);
    for (int at = first + 2 * reach_; at + 2 * reach_ <= last; at += 2 * reach_) add(within_, at);
  }

  const cv::Mat& depth_;
  int reach_;
  Jumps across_;
  Jumps within_;
};

DepthFit judge_unit(const std::vector<const Detection*>& fruit, double focal_px, double slack) {
  constexpr double kLeastScore = 0.5;  // A false detection may have any size.
  constexpr double kSmallestTypicalMm = 12;
  std::vector<double> widths;
  std::vector<double> depths;
  for (const Detection* one : fruit) {
    if (!one->depth_mm || one->score < kLeastScore) continue;
    depths.push_back(*one->depth_mm);
    widths.push_back(Box::of(one->mask.bounds()).long_side() * depths.back() / focal_px);
  }
  const std::optional<double> width_mm = median(widths);
  if (!width_mm) return DepthFit::kUnknown;
  if (*width_mm > slack * kLargestFruitMm) return DepthFit::kTooFar;
  if (*width_mm < kSmallestTypicalMm && median(depths) < kNearestFruitMm) return DepthFit::kTooNear;
  return DepthFit::kUnknown;
}

}  // namespace

DepthFit judge_depth(const std::vector<const Detection*>& fruit, const cv::Mat& depth,
                     const Camera& camera) {
  if (!depth_scale_mm(depth, camera)) return DepthFit::kUnknown;
  AlignmentTest alignment(depth);
  for (const Detection* one : fruit) alignment.add(one->mask);
  const DepthFit aligned = alignment.verdict();
  if (is_unfit(aligned)) return aligned;
  // An unknown lens may be twice as long as the one that is guessed.
  const DepthFit unit = judge_unit(fruit, focal_px_of(camera, depth.size()), camera.fx > 0 ? 1 : 2);
  return is_unfit(unit) ? unit : aligned;
}

DepthFault fault_of(DepthFit unfit) {
  if (unfit == DepthFit::kMisaligned) {
    return {"depth is not aligned to colour, or is another camera's",
            "Its edges do not follow the fruit's outlines. Align depth to colour before saving it, "
            "and check that no depth files are swapped"};
  }
  return {unfit == DepthFit::kTooFar ? "the depth unit makes the fruit impossibly large"
                                     : "the depth unit makes the fruit impossibly small",
          "Check the camera's depth_unit_mm for 16-bit depth; float depth must be in metres"};
}

}  // namespace lyco
