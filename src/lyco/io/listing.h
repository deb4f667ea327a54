#pragma once

#include <string>
#include <utility>
#include <vector>

#include "lyco/io/files.h"

namespace lyco {

struct Listing {
  std::vector<fs::path> files;  ///< Below the root, in natural order.
  bool has_links = false;       ///< Then a file may be there under several names.
  // What was left out.
  std::vector<fs::path> hidden;
  std::vector<fs::path> system_folders;  ///< Bins, thumbnails and snapshots.
  std::vector<fs::path> overlay_folders;
  /// Folders below the root, each with why it could not be listed.
  std::vector<std::pair<fs::path, std::string>> unreadable;
};

/// All files below `root`, through links too. It leaves out what is hidden, what operating systems
/// and file servers keep for themselves, and lyco's own pictures.
Listing list_readable_files(const fs::path& root);
/// The same, but a folder that cannot be listed is an Error.
Listing list_files(const fs::path& root);

}  // namespace lyco
