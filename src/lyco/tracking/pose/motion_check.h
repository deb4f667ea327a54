#pragma once

#include <opencv2/core/matx.hpp>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/counted.h"

namespace lyco {

/// A trolley's way from one frame to the next.
struct TrolleyStep {
  double position_mm = 0;  ///< At its end.
  double reported_mm = 0;
  std::optional<cv::Vec2d> seen_mm;  ///< These three are its FruitFlow's.
  bool with_depth = false;
  int fruit = 0;
};

struct MotionCheck {
  std::optional<std::string> fault;  ///< What makes the whole drive useless.
  std::vector<Doubt> doubts;         ///< Without their row.
  /// Without depth: how far the fruit seem to move for each reported millimetre.
  std::optional<double> parallax;
};

/// Compares how the fruit move through the images with how the positions say that the trolley does.
/// With depth the two must agree; without it, their ratio gives the row's distance.
MotionCheck check_motion(const std::vector<TrolleyStep>& steps,
                         std::optional<double> stated_distance_mm);

/// What is wrong with a robot's poses, if anything. For each step, `ratios` has how far they move
/// for each millimetre of its FruitFlow.
std::optional<std::string> check_poses(const std::vector<double>& ratios);

}  // namespace lyco
