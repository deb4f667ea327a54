#pragma once

#include <map>
#include <string>
#include <vector>

#include "lyco/sources/inputs.h"

namespace lyco {

/// The files left out for each reason, as a count and the first of them.
class Skipped {
 public:
  void add(const std::string& kind, const fs::path& path);
  void report(Progress& progress) const;

 private:
  std::map<std::string, std::pair<std::size_t, fs::path>> kinds_;
};

/// The files below `folder` that show a scene, each scene once. A subfolder that cannot be listed
/// comes last, as a file with a `failure`.
std::vector<InputFile> files_in_folder(const fs::path& folder, const fs::path& depth_folder,
                                       Prefer prefer, Skipped& left_out);

}  // namespace lyco
