#pragma once

// What lyco adds to a labelme shape. labelme keeps both when a user edits the file.

namespace lyco {

inline constexpr const char* kLabelmeScoreKey = "score";
inline constexpr const char* kLabelmeCrowdFlag = "iscrowd";

}  // namespace lyco
