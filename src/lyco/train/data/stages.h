#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/random.h"
#include "lyco/io/labels/labels.h"

// The stages of ripeness as the colours that they have by daylight.

namespace lyco {

inline constexpr std::array kStageNames{"green", "half_ripened", "fully_ripened"};

/// An index into kStageNames. There is none for a colour between two stages, or one too pale to
/// tell.
std::optional<int> stage_of_colour(const cv::Vec3d& rgb);

/// A colour that a tomato can have, with its largest channel at 1.
cv::Vec3d draw_fruit_colour(Random& random);

/// Moves each fruit of the classes `names` into the class of its stage, where its colour tells
/// that.
void grade_by_colour(Labels& labels, const std::vector<std::string>& names);

}  // namespace lyco
