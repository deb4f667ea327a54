#include "lyco/io/folder_lock.h"

#include <sys/file.h>

#include <cerrno>

#include "lyco/core/error.h"

namespace lyco {

FolderLock::FolderLock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  file_.reset(std::fopen((folder / kLockName).c_str(), "ae"));
  if (!file_) {
    throw Error("{}: cannot be written: {}", folder.string(),
                error ? error.message() : std::generic_category().message(errno));
  }
  // Some network file systems have no locks; only a lock that is held stops the run.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("{}: is in use by another lyco; wait for it, end it, or choose another folder",
                folder.string());
  }
}

}  // namespace lyco
