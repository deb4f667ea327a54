#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// lyco for other programs. This header needs C++17 and no other library.
//
// Every function may be called from several threads at once, on one object too. Bad arguments throw
// std::invalid_argument, and any other failure std::runtime_error.

#pragma GCC visibility push(default)

namespace lyco::api {

const char* version();

enum class Format : std::uint8_t {
  kRgb8,
  kBgr8,
  kDepth16,       ///< Steps of the camera's `depth_unit_mm`; 0 is no reading.
  kDepthMetres,   ///< float; 0, NaN and infinity are no reading.
  kDepthPicture,  ///< 8 bits, brighter is nearer.
};

/// Pixels that the caller owns, and that are read only during a call.
struct Image {
  const void* data = nullptr;  ///< Null for none.
  int width = 0;
  int height = 0;
  Format format = Format::kRgb8;
  std::size_t row_bytes = 0;  ///< 0 where rows follow each other without a gap.
};

/// A `[[camera]]` of rig.toml, with the same meanings.
struct Camera {
  std::string name;
  int width = 0;  ///< 0 accepts any size.
  int height = 0;
  double fx = 0;  ///< 0 where the intrinsics are unknown; fruit then get no size or centre.
  double fy = 0;
  double cx = 0;
  double cy = 0;
  std::array<double, 3> position_mm{};
  double yaw_deg = 0;
  double pitch_deg = 0;
  double roll_deg = 0;
  double depth_unit_mm = 1;
  std::optional<double> foreground_mm;
  std::optional<double> foreground_intensity;
};

std::vector<Camera> read_rig(const std::string& path);

/// As the options of `lyco detect` with the same names.
struct Options {
  std::string model = "fast";
  std::optional<double> min_score;
  std::optional<int> size;
  std::optional<int> max_detections;
  std::optional<std::string> tiles;
  std::optional<std::string> ripe_by;
  std::string precision = "auto";
  std::string device = "cpu";
  /// That share one frame. More answer sooner; for several cameras, give each a thread instead.
  int cores = 1;
};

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
  std::optional<std::array<double, 3>> centre_mm;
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

/// Where the trolley was, as in a line of frames.csv.
struct Place {
  std::string row;
  double position_mm = 0;
  std::string side;
  int heading = 1;
};

/// One physical fruit, as a line of fruit.csv.
struct CountedFruit {
  std::string row;
  std::string side;
  double x_mm = 0;
  std::optional<double> y_mm;
  std::optional<double> z_mm;
  std::optional<double> diameter_mm;
  std::optional<double> weight_g;  ///< Unknown without a diameter.
  std::string class_name;
  std::optional<bool> ripe;
  int views = 0;
};

/// Counts each fruit once, as the frames come.
class Survey {
 public:
  explicit Survey(const Detector& detector);

  /// Takes each camera's frames in the order taken, and returns the frame's fruit. It throws once
  /// the images contradict the positions.
  std::vector<Fruit> add(const Place& place, const Image& colour, const Image& depth = {},
                         const Camera& camera = {});
  /// Those counted so far. Asking changes nothing, and takes time in step with all frames so far.
  std::vector<CountedFruit> fruit() const;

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

/// `lyco detect`. An empty path leaves its option out.
Outcome detect_files(const std::vector<std::string>& inputs, const std::string& out,
                     const std::string& depth = "", const std::string& rig = "",
                     const std::string& camera = "", const Options& options = {});
/// `lyco survey`.
Outcome survey_run(const std::string& run, const std::string& out, const std::string& plots = "",
                   const std::string& rig = "", const Options& options = {});

}  // namespace lyco::api

#pragma GCC visibility pop
