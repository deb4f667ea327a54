#pragma once

#include <cstdio>
#include <memory>

#include "lyco/core/path.h"

namespace lyco {

inline constexpr const char* kLockName = ".lyco-lock";

/// Keeps any other lyco from writing to a folder, which it makes if need be.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace lyco
