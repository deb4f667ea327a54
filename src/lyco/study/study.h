#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lyco/eval/scores.h"

// The paper's study of several methods on one test set.

namespace lyco {

/// What is scored: every fruit as one class, or the fruit of one ripeness.
enum class FruitGroup : std::uint8_t { kFruit, kRipe, kUnripe };
inline constexpr std::array kFruitGroups{FruitGroup::kFruit, FruitGroup::kRipe,
                                         FruitGroup::kUnripe};
const char* group_name(FruitGroup group);

/// In a study's truth and detections, a fruit's class index says whether it is ripe.
inline constexpr int kUnripeClass = 0;
inline constexpr int kRipeClass = 1;

struct PaperTally : Tally {
  /// Labels that no detection so much as touches: the paper's words for a false negative.
  int untouched = 0;

  std::optional<double> literal_recall() const { return ratio(tp, tp + untouched); }
};

/// By group, and then for each of kPaperIous.
class PaperScores {
 public:
  /// `found` is sorted by falling score.
  void add(const LabelledImage& truth, const LabelledImage& found);

  const PaperTally& at(FruitGroup group, std::size_t iou) const {
    return tallies_.at(static_cast<std::size_t>(group)).at(iou);
  }

 private:
  std::array<std::array<PaperTally, kPaperIous.size()>, kFruitGroups.size()> tallies_;
};

/// One model, with or without the depth filter.
struct Method {
  std::string model;  ///< Its name in the study.
  bool depth_filter = false;
  std::string description;
  std::string ripe_by;
  bool classical = false;   ///< The paper leaves it out of its zoomed plots.
  double ms_per_frame = 0;  ///< The median, on one core, without reading the files.
  PaperScores all;
  std::map<std::string, PaperScores> by_camera;
  LabelledImage example;  ///< Its detections on the example image.

  std::string name() const { return depth_filter ? model + " + depth" : model; }
};

/// The labels of one set from one camera, or from all.
struct LabelCount {
  std::string set;
  std::string camera;
  int images = 0;
  int ripe = 0;
  int unripe = 0;
};

inline constexpr const char* kAllCameras = "all";

struct Study {
  std::string source;
  std::vector<LabelCount> label_counts;  ///< Each set's total comes first, and the test set first.
  std::vector<Method> methods;
  std::string example;  ///< The name of the image in the pictures.
  cv::Mat example_pixels;
  LabelledImage example_labels;
  std::vector<std::string> warnings;
};

}  // namespace lyco
