#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "lyco/eval/bootstrap.h"
#include "lyco/eval/coco_scores.h"
#include "lyco/eval/tally.h"

namespace lyco {

inline constexpr std::array kPaperIous{0.25, 0.5, 0.75};

/// A tally over all images, with 95% intervals.
struct Matches {
  Tally tally;
  std::optional<Interval> precision;
  std::optional<Interval> recall;
  std::optional<Interval> f1;
};

struct MatchesAtIou {
  double iou = 0;
  Matches all;
  std::vector<Tally> by_class;
  std::map<std::string, Tally> by_camera;  ///< Empty where no image names its camera.
};

struct ImageScores {
  int labelled = 0;
  int counted = 0;  ///< Detections, less those that lie on a crowd region.
  std::array<Tally, kPaperIous.size()> at_iou;
  Tally near;

  const Tally& at_half() const { return at_iou[1]; }
};

struct CountScores {
  int labelled = 0;
  int counted = 0;
  std::optional<double> error;  ///< The mean of |counted - labelled| over images.
  std::optional<double> bias;   ///< The mean of counted - labelled.
  std::optional<Interval> error_interval;
  std::optional<Interval> bias_interval;
};

struct Scores {
  std::vector<std::string> classes;
  double min_score = 0;            ///< For all but COCO's figures.
  std::optional<CocoScores> segm;  ///< Absent where either side has only boxes.
  CocoScores bbox;
  std::array<MatchesAtIou, kPaperIous.size()> matches;
  Matches near;
  CountScores counts;
  /// [labelled class][predicted class], paired at IoU 0.5 whatever the class. The last column holds
  /// the misses, and the last row the false alarms.
  std::vector<std::vector<int>> confusion;
  std::vector<ImageScores> images;

  /// By masks where there are any.
  const CocoScores& best_coco() const { return segm ? *segm : bbox; }
};

/// `found` has been aligned with `truth`.
Scores score(const Labels& truth, const Labels& found, double min_score);

}  // namespace lyco
