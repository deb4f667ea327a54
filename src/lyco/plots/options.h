#pragma once

#include <cstdint>
#include <optional>

#include "lyco/formats/date.h"

namespace lyco {

enum class KeptPictures : std::uint8_t { kNone, kSample, kAll };

struct PlotOptions {
  double min_coverage = 0.8;  ///< A plot of which less was in view has no counts.
  double weight_factor = 1;   ///< Multiplies every weight; `lyco harvest` finds it.
  std::optional<Date> date;   ///< In place of the date that the frames' times give.
  /// Of how many of the report's pictures a small copy is kept beside it.
  KeptPictures pictures = KeptPictures::kSample;
};

}  // namespace lyco
