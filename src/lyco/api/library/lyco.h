#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lyco/api/image.h"
#include "lyco/core/settings.h"

// lyco for other programs. This header needs C++17 and no other library.
//
// Every function may be called from several threads at once, on one object too. Bad arguments throw
// std::invalid_argument, and any other failure std::runtime_error.

#pragma GCC visibility push(default)

namespace lyco::api {

const char* version();

using lyco::Camera;
using lyco::DetectOptions;
using lyco::Place;
using lyco::SurveyOptions;
using Options = DetectorOptions;

std::vector<Camera> read_rig(const std::string& path);

/// One fruit in one frame, as a line of detections.csv.
struct Fruit {
  double score = 0;
  std::string class_name;
  std::optional<bool> ripe;
  std::optional<double> red_fraction;
  int x = 0;  ///< The mask's bounds, in pixels.
  int y = 0;
  int width = 0;
  int height = 0;
  std::int64_t area_px = 0;
  std::vector<std::uint8_t> mask;  ///< `height` rows of `width`: 1 on the fruit, and 0 beside it.
  std::optional<bool> foreground;  ///< False for a fruit of the row behind.
  std::optional<double> depth_mm;
  std::optional<double> diameter_mm;
  /// In the camera's axes: right, down and forwards. It lies behind the surface that depth shows.
  /// Unknown, as the diameter is, where the readings well inside the mask do not bear it out.
  std::optional<std::array<double, 3>> centre_mm;
  std::optional<double> diameter_error_mm;
  std::string depth_problem;  ///< Why the frame's depth was not used, and the cure; else empty.
};

class Detector {
 public:
  explicit Detector(const Options& options = {});

  /// By falling score. `depth` is aligned to `colour`, and has its size.
  std::vector<Fruit> detect(const Image& colour, const Image& depth = {},
                            const Camera& camera = {}) const;

 private:
  friend class Survey;
  struct State;

  std::shared_ptr<const State> state_;
};

/// One physical fruit, as a line of fruit.csv.
struct CountedFruit {
  std::string row;
  std::string side;
  double x_mm = 0;
  std::optional<double> y_mm;
  std::optional<double> z_mm;
  std::optional<double> diameter_mm;
  std::optional<double> weight_g;  ///< Without a diameter, what is typical of its plot.
  std::string class_name;
  std::optional<bool> ripe;
  int views = 0;
  std::string plot;  ///< Empty for a fruit in none.
  std::optional<double> diameter_error_mm;
  double confidence = 1;
};

/// A line of plots.csv. Its figures are unknown where too little of it was in view.
struct Plot {
  std::string name;
  double coverage = 0;  ///< NaN without a layout, as nothing then says where the plot ends.
  std::optional<int> count;
  std::optional<int> ripe;
  std::optional<int> unripe;
  std::optional<double> weight_kg;
  std::optional<double> ripe_weight_kg;
  std::optional<double> median_diameter_mm;
  std::optional<double> height_coverage;
  std::string problem;  ///< Why it has no count or a doubtful one; else empty.
};

struct SurveySummary {
  std::vector<CountedFruit> fruit;
  std::vector<Plot> plots;
  std::vector<std::string> warnings;
};

/// Counts each fruit once, as the frames come.
class Survey {
 public:
  explicit Survey(const Detector& detector, const SurveyOptions& options = {});

  /// Takes each camera's frames in the order taken, and returns the frame's fruit. A `place`
  /// with a `pose` needs no position, and none of the camera's own position and angles.
  std::vector<Fruit> add(const Place& place, const Image& colour, const Image& depth = {},
                         const Camera& camera = {});
  /// What has been counted so far. Asking changes nothing, and takes time in step with all frames
  /// so far. It throws if the images contradict the positions.
  SurveySummary summary() const;
  std::vector<CountedFruit> fruit() const { return summary().fruit; }

 private:
  struct State;

  std::shared_ptr<State> state_;
};

/// The totals of a command's run.json, and what it warned of.
struct Outcome {
  int images = 0;
  int failed = 0;
  std::int64_t fruit = 0;  ///< From `detect_files`, sightings.
  int plots_without_count = 0;
  std::vector<std::string> warnings;
};

/// `lyco detect`.
Outcome detect_files(const std::vector<std::string>& inputs, const std::string& out,
                     const DetectOptions& options, const Options& detector = {});

/// The same with its three most common options. An empty path leaves its option out.
inline Outcome detect_files(const std::vector<std::string>& inputs, const std::string& out,
                            const std::string& depth = "", const std::string& rig = "",
                            const std::string& camera = "", const Options& detector = {}) {
  return detect_files(inputs, out, DetectOptions{depth, rig, camera}, detector);
}

/// `lyco survey`.
Outcome survey_run(const std::string& run, const std::string& out, const SurveyOptions& options,
                   const Options& detector = {});

inline Outcome survey_run(const std::string& run, const std::string& out,
                          const std::string& plots = "", const std::string& rig = "",
                          const Options& detector = {}) {
  return survey_run(run, out, SurveyOptions{plots, rig}, detector);
}

}  // namespace lyco::api

#pragma GCC visibility pop
