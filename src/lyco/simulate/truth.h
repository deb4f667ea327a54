#pragma once

#include <string>
#include <vector>

#include "lyco/io/labels/coco_writer.h"
#include "lyco/simulate/view.h"

namespace lyco::sim {

/// A fruit is visible if, in some picture taken from its own rail, this share of it shows.
inline constexpr double kVisibleShare = 0.25;
/// A picture's labels leave out fruit of which less shows.
inline constexpr double kLabelledShare = 0.1;

/// How far the made-up detections fall short of the labels.
struct DetectionFaults {
  double missed = 0.1;       ///< The chance that a label has no detection.
  double false_rate = 0.05;  ///< False detections for each label.
};

/// The truth about one picture.
struct TruePicture {
  std::string name;
  std::string camera;
  cv::Size size;
  Exposure exposure;
  std::vector<TrueMask> masks;
};

/// Writes the COCO files and tables of a run's truth into a folder, a picture at a time.
class TruthFiles {
 public:
  TruthFiles(const fs::path& folder, const Greenhouse& greenhouse, DetectionFaults faults);

  void add(const TruePicture& picture);
  /// Returns the visible fruit.
  std::vector<TrueFruit> commit();

 private:
  /// How a fruit showed from its own rail.
  struct Record {
    double best_share = 0;
    int labelled = 0;
    int detected = 0;
  };

  fs::path folder_;
  const Greenhouse* greenhouse_;
  DetectionFaults faults_;
  Random random_;
  std::vector<Record> records_;  ///< One for each fruit.
  CocoWriter near_;
  CocoWriter all_;
  CocoWriter detections_;
  std::vector<TruePicture> pictures_;  ///< Without their masks.
};

}  // namespace lyco::sim
