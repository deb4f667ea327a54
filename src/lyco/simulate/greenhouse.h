#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "lyco/simulate/mesh.h"

// A high-wire crop with known fruit. A row is a double row: each of its two faces has its own
// plants and its own rail, from which the other face is the row behind.
//
// Row axes, in millimetres: x along the row from its fixed end, y to the left of the face's rail,
// z up from the floor.

namespace lyco::sim {

inline constexpr double kRailToStemsMm = 550;
inline constexpr double kRailToRailMm = 1700;
/// All rows together may be no longer.
inline constexpr double kMaxGreenhouseM = 1000;

/// A row's face, as seen looking along +x. The right one lies at +y of its rail.
enum class Side : std::uint8_t { kRight, kLeft };

inline const char* side_name(Side side) { return side == Side::kRight ? "right" : "left"; }
inline Side opposite(Side side) { return side == Side::kRight ? Side::kLeft : Side::kRight; }
/// The sign of y from the face's rail to its plants.
inline int towards_plants(Side side) { return side == Side::kRight ? 1 : -1; }

struct GreenhouseOptions {
  int rows = 1;
  double length_m = 4;
  double plot_length_m = 2;
  std::uint64_t seed = 1;
  /// A row has the right face's plants alone, and a rail on either side of them.
  bool single_row = false;
  double wind_mm = 0;  ///< How far the plants sway to either side.
  bool markers = false;
  double hidden_markers = 0;      ///< The share of them that is missing.
  double marker_height_mm = 930;  ///< They hang at about this height.

  double rail_to_rail_mm() const { return single_row ? 2 * kRailToStemsMm : kRailToRailMm; }
};

struct TrueFruit {
  int id = 0;   ///< From 1, through the whole greenhouse.
  int row = 0;  ///< From 1.
  Side side = Side::kRight;
  int plot = 0;  ///< Into the greenhouse's plots.
  cv::Point3d centre_mm;
  double diameter_mm = 0;  ///< Of the sphere with the same volume.
  double ripeness = 0;     ///< The share of its skin that has turned red.

  /// At 1 g/cm3.
  double weight_g() const { return CV_PI / 6 * std::pow(diameter_mm / 10, 3); }
  /// Into `class_names`, with Laboro's bounds of 30% and 90%.
  int class_index() const {
    return static_cast<int>(ripeness >= 0.3) + static_cast<int>(ripeness >= 0.9);
  }
  bool ripe() const { return class_index() == 2; }
};

inline std::vector<std::string> class_names() { return {"green", "half_ripened", "fully_ripened"}; }

struct Genotype {
  std::string name;
  double diameter_mm = 0;  ///< Of a grown fruit.
  double elongation = 1;   ///< Its height over its width.
  double fruit_per_truss = 0;
  double turning_height_mm = 0;  ///< Trusses below this are ripe.
};

struct TruePlot {
  std::string name;
  int row = 0;
  double start_mm = 0;
  double end_mm = 0;
  Genotype genotype;
  int block = 0;         ///< From 1.
  int start_marker = 0;  ///< The marker at its end has the next number.
};

/// What one aisle sees of a marker.
struct TrueMarker {
  int id = 0;
  int row = 0;
  Side side = Side::kRight;
  cv::Point3d centre_mm;
};

inline std::size_t face_index(int row, Side side) { return 2 * (row - 1) + static_cast<int>(side); }

struct Greenhouse {
  GreenhouseOptions options;
  std::vector<TruePlot> plots;
  std::vector<TrueFruit> fruit;  ///< By id.
  /// These two go by `face_index`, and then by ascending x.
  std::vector<std::vector<Part>> faces;
  std::vector<std::vector<Part>> sheets;
  std::vector<std::shared_ptr<const Mesh>> sheet_meshes;
  std::vector<TrueMarker> markers;

  const TrueFruit& fruit_with(int id) const { return fruit[id - 1]; }
};

Greenhouse grow_greenhouse(const GreenhouseOptions& options);

}  // namespace lyco::sim
