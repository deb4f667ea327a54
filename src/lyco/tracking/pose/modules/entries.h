#pragma once

#include "lyco/tracking/pose/corner_tracker.h"
#include "lyco/tracking/pose/visual_odometry.h"

// Ceres and OpenCV's video functions are slow to load, so only a survey of videos does.
extern "C" {
/// The caller owns it.
lyco::CornerTracker* lyco_track_corners();
/// `odometry` comes with the lens to start from.
void lyco_adjust(const std::vector<lyco::Shot>& shots, bool lens_is_known,
                 lyco::Odometry& odometry);
}
