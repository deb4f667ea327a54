#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lyco/core/field.h"
#include "lyco/core/settings.h"

namespace lyco {

inline constexpr const char* kClassicalName = "classical";

/// When to look closer, in tiles, for fruit that are too small at the network's size.
enum class Tiles : std::uint8_t {
  kOff,
  kAuto,    ///< In a large photo, where many of its fruit are small.
  kAlways,  ///< Down to the image's own pixels.
};
inline constexpr std::array kTilesNames{"off", "auto", "always"};

std::vector<Field> fields_of(DetectorOptions& options);

}  // namespace lyco
