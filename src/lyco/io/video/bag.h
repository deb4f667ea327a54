#pragma once

#include <istream>
#include <ostream>

#include "lyco/core/path.h"

// A RealSense recording is a ROS 1 bag (format 2.0): chunks of messages, and then an index that is
// written when the recording stops. Errors give the cause alone; the caller names the file.

namespace lyco {

/// Refuses a file that the RealSense SDK did not write, and says what it is instead.
void require_realsense_bag(const fs::path& path);

/// False for a bag that was cut off, as by a power cut. The SDK cannot open it.
bool has_index(const fs::path& bag);

/// Writes the whole chunks of `bag` to `copy`, with an index.
void reindex_bag(std::istream& bag, std::ostream& copy);

/// The path of a temporary copy of `bag` with an index. It is made once, and goes with the process.
fs::path indexed_copy(const fs::path& bag);

}  // namespace lyco
