#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/frame.h"
#include "lyco/core/marker.h"
#include "lyco/detect/detector.h"
#include "lyco/measure/depth_fit.h"
#include "lyco/measure/measurement.h"
#include "lyco/measure/ripeness.h"
#include "lyco/tracking/sighting.h"

namespace lyco {

/// What came of one frame. It is small, and holds all that later steps need of the pixels.
struct FrameResult {
  Frame frame;
  /// The cause, if it failed. Footage that breaks off ends with one failed frame.
  std::optional<std::string> failure;
  cv::Size size;
  bool has_depth = false;             ///< Not if it was unfit, for then it was not used.
  std::vector<Detection> detections;  ///< Those that depth rejected too.
  DepthFit depth_fit = DepthFit::kUnknown;

  // For a survey only.
  std::vector<Sighting> sightings;  ///< One for each detection.
  cv::Mat coarse_depth;
  /// Why it is no view of the row, such as "too dark". A fruit that it lacks may still be there.
  std::optional<std::string> flaw;
  std::vector<MarkerSighting> markers;
  /// From `fingerprint_of`. That of depth is 0 in a frame without detections, which needs none.
  std::uint64_t colour_fingerprint = 0;
  std::uint64_t depth_fingerprint = 0;
};

/// What finds the fruit: a network, the classical method or a file.
struct DetectorInfo {
  DetectorOptions options;  ///< With the defaults filled in.
  std::vector<FruitClass> classes;
  std::string sha256;  ///< These two are a model file's.
  std::string licence;

  bool runs_model() const { return options.detections.empty(); }
  Grader grader() const { return {classes, options.ripe_by}; }
  /// For a report, such as "Model fast, score at least 0.29".
  std::string description() const;
};

enum class Task : std::uint8_t { kDetect, kSurvey };

/// Finds, grades and measures the fruit of a frame. It touches no file, and any number of threads
/// may call it at once.
class FrameAnalyzer {
 public:
  using Detect = std::function<std::vector<Detection>(const Frame&, const cv::Mat&, Capture)>;

  FrameAnalyzer(DetectorInfo info, Detect detect);

  /// An Error says why this frame cannot be used. Where unfit depth leaves the near row's count
  /// unknown, the result has its detections, and a `failure` or in a survey a `flaw`.
  FrameResult analyze(const Frame& frame, const Pixels& pixels, Task task) const;

  const DetectorInfo& info() const { return info_; }

 private:
  /// Returns the depth that was used.
  cv::Mat measure_in(const cv::Mat& depth, Discs discs, FrameResult& result) const;

  DetectorInfo info_;
  std::vector<int> kinds_;  ///< Of the classes.
  Grader grader_;
  Detect detect_;
};

/// Refuses pixels that the camera cannot have taken, or on which its cut-off cannot be used.
void require_fit(const Pixels& pixels, const Camera& camera);

}  // namespace lyco
