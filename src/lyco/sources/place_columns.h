#pragma once

#include <vector>

#include "lyco/core/camera.h"
#include "lyco/io/table/sheet.h"

// The columns that frames.csv and a position log share.

namespace lyco {

/// No row is longer.
inline constexpr double kMaxPositionMm = 1e7;

/// From `row`, `position_mm`, `side` and `heading`. Spellings of a row or a side that differ only
/// in case or in leading zeros are one. The row is empty where its cell is.
std::vector<Place> read_places(const Sheet& sheet);

/// From `camera`; null where the cell is empty. 930 is the rig's 0930, as spreadsheets save it.
std::vector<const Camera*> read_cameras(const Sheet& sheet, const Rig& rig);

}  // namespace lyco
