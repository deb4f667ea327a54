#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/affine.hpp>
#include <vector>

#include "lyco/core/random.h"

namespace lyco::sim {

enum class Surface : std::uint8_t { kSkin, kLeaf, kStem, kPlastic, kPaper };

struct Vertex {
  cv::Vec3f position;
  cv::Vec3f normal;
  cv::Vec2f texture;  ///< From 0 to 1.
};

/// A shape that many parts share. It lies within 1.2 of its origin along each axis.
struct Mesh {
  Surface surface = Surface::kSkin;
  bool solid = false;  ///< Seen from outside only, where its triangles run anticlockwise.
  std::vector<Vertex> vertices;
  std::vector<std::array<int, 3>> triangles;
};

/// A mesh in its place in a row.
struct Part {
  const Mesh* mesh = nullptr;
  cv::Matx33f axes;  ///< Its columns are the mesh's axes, in millimetres.
  cv::Vec3f origin_mm;
  cv::Vec3f colour;    ///< RGB from 0 to 255 under the flash; a fruit's is multiplied by its hue.
  int fruit = 0;       ///< The fruit's id; 0 for anything else.
  float ripeness = 0;  ///< A fruit's.
  bool leaflet = false;
};

/// Lobed and dimpled, with its stalk end towards +z, and the volume and centre of the unit sphere.
const Mesh& fruit_mesh(Random& random);
/// Fits on a fruit.
const Mesh& calyx_mesh(Random& random);
/// From the origin to x = 1, facing +z.
const Mesh& leaflet_mesh(Random& random);
/// Of radius 1, from the origin to x = 1.
const Mesh& tube_mesh(Surface surface);

}  // namespace lyco::sim
