#pragma once

#include <string>

#include "lyco/core/path.h"

namespace lyco {

/// The first `bytes` of a file, or all of a shorter one. Empty if it is no file that can be read.
std::string read_head(const fs::path& path, std::size_t bytes);

}  // namespace lyco
