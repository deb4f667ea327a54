#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

// What a user sets. Every front end fills these same structs; `fields_of` gives each member its
// help and its limits. This header is installed, so it needs C++17 and no other library.

namespace lyco {

/// A `[[camera]]` of rig.toml, with the same meanings. By default nothing is known of it.
struct Camera {
  std::string name;
  int width = 0;  ///< 0 accepts any size.
  int height = 0;
  double fx = 0;  ///< 0 where the intrinsics are unknown; fruit then get no size or centre.
  double fy = 0;
  double cx = 0;
  double cy = 0;
  std::array<double, 3> position_mm{};  ///< On the trolley: along the rail, to its left, and up.
  double yaw_deg = 0;                   ///< 180 looks at the other side.
  double pitch_deg = 0;                 ///< Positive looks up.
  double roll_deg = 0;
  double depth_unit_mm = 1;  ///< Of 16-bit depth.
  /// A fruit farther from the camera, level and square to the rail, belongs to another row.
  std::optional<double> foreground_mm;
  /// In an 8-bit depth picture, the near row is brighter than this.
  std::optional<double> foreground_intensity;
  std::array<double, 5>
      distortion{};  ///< k1, k2, p1, p2 and k3, as OpenCV and RealSense have them.
};

/// Where the trolley was, as in a line of frames.csv.
struct Place {
  std::string row;
  double position_mm = 0;
  std::string side;
  int heading = 1;
  /// In place of the position and the heading: the camera's pose, as the rows of a 4x4 matrix. It
  /// takes the camera's axes (right, down, forwards) to the row's (along, left, up), in
  /// millimetres.
  std::optional<std::array<double, 16>> pose;
};

/// How fruit are found, as the options of `lyco detect` with the same names.
struct DetectorOptions {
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
  std::string detections;
  std::vector<std::string> ripe_classes;
};

/// The other options of `lyco detect`. An empty text leaves its option out.
struct DetectOptions {
  std::string depth;
  std::string rig;
  std::string camera;
  std::string overlays = "sample";
  std::string shard;
  bool overwrite = false;
};

/// The other options of `lyco survey`. An empty text leaves its option out.
struct SurveyOptions {
  std::string plots;
  std::string rig;
  std::string positions;
  std::string camera;
  std::optional<double> distance_mm;
  double min_coverage = 0.8;
  double weight_factor = 1;
  std::string date;
  std::string pictures = "sample";
  std::string shard;
  bool overwrite = false;
  std::string overlays = "none";
  double marker_mm = 80;
  bool tracks = false;
};

}  // namespace lyco
