#pragma once

#include <optional>
#include <vector>

#include "lyco/tracking/view.h"

namespace lyco {

/// Where nothing says how far the row is: the paper's distance.
inline constexpr double kUsualDistanceMm = 500;

/// The largest fruit of a frame, as seen from a trolley at position 0. Those without depth are put
/// at `distance_mm`.
std::vector<View> constellation_of(const SurveyFrame& frame, double distance_mm);

/// How far the camera moved between two frames, along the row and up, by their fruit alone. Where
/// several moves fit, as among evenly spaced fruit, the one nearest to `expected`. Nothing where
/// too few fruit agree.
std::optional<cv::Vec2d> move_between(const std::vector<View>& before,
                                      const std::vector<View>& after, const cv::Vec2d& expected);

/// Turns the trolley round in one row's frames if their fruit move against the positions.
void find_heading(std::vector<SurveyFrame>& frames);

}  // namespace lyco
