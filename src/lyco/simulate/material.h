#pragma once

#include <opencv2/core/mat.hpp>

#include "lyco/simulate/mesh.h"

namespace lyco::sim {

inline constexpr int kTextureSide = 256;

struct Material {
  cv::Mat_<float> texture;  ///< Multiplies the colour.
  float gloss = 0;          ///< The brightness of the flash's reflection, out of 255.
  float sharpness = 0;      ///< The larger, the smaller the reflection.
};

const Material& material_of(Surface surface);

/// The part's RGB at a vertex, under the full flash.
cv::Vec3f colour_at(const Part& part, const Vertex& vertex);

}  // namespace lyco::sim
