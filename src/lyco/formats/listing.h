#pragma once

#include <vector>

#include "lyco/formats/files.h"

namespace lyco {

struct Listing {
  std::vector<fs::path> files;            ///< Below the root, in natural order.
  std::vector<fs::path> overlay_folders;  ///< lyco's own pictures, which were left out.
};

/// All files below `root`, through links too. Hidden files and folders are left out.
Listing list_files(const fs::path& root);

}  // namespace lyco
