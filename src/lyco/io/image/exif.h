#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lyco/core/date.h"

namespace lyco {

/// What lyco uses of a photo's EXIF data. What is missing or damaged has its default.
struct Exif {
  /// How the picture is stored: 1 is upright, and from 5 on the sides are swapped.
  int orientation = 1;
  bool adobe_rgb = false;
  std::optional<Time> time;  ///< When it was taken.
};

/// `bytes` are the start of a JPEG file, or EXIF data with or without `Exif` in front.
Exif parse_exif(std::string_view bytes);

/// A time as cameras write it: `2024:06:30 21:05:00` or ISO 8601, and perhaps a `zone` such as
/// `+02:00`. Nothing if it is blank, or from a clock that was never set.
std::optional<Time> camera_time(std::string text, const std::string& zone = "");

}  // namespace lyco
