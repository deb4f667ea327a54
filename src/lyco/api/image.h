#pragma once

#include <cstddef>
#include <cstdint>

namespace lyco::api {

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

}  // namespace lyco::api
