#pragma once

#include <optional>
#include <vector>

#include "lyco/tracking/odometer.h"
#include "lyco/tracking/track.h"

namespace lyco {

/// A view that may show a track's fruit.
struct Pair {
  int view = 0;
  int track = 0;
  Likeness likeness;
};

/// How far `find_shift` looks, given the variance of the shift that is expected.
cv::Vec2d reach_of(const cv::Vec2d& variance);

/// The shift of the cameras under which the views fit the tracks best. One near zero is expected,
/// but enough fruit overrule that. Nothing if no fruit is seen again. `pairs` are ordered by view.
std::optional<Correction> find_shift(const std::vector<Pair>& pairs, const cv::Vec2d& variance);

/// The likeliest of one frame's `pairs`, with no view and no track twice.
std::vector<Pair> choose_pairs(std::vector<Pair> pairs);

}  // namespace lyco
