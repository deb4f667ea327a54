#pragma once

#include <vector>

#include "lyco/io/files.h"

namespace lyco {

struct Listing {
  std::vector<fs::path> files;  ///< Below the root, in natural order.
  // What was left out.
  std::vector<fs::path> hidden;
  std::vector<fs::path> overlay_folders;
};

/// All files below `root`, through links too. It leaves out what is hidden, and lyco's own
/// pictures.
Listing list_files(const fs::path& root);

}  // namespace lyco
