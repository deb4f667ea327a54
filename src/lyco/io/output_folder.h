#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lyco/io/files.h"
#include "lyco/io/folder_lock.h"
#include "lyco/io/json.h"

namespace lyco {

inline constexpr const char* kReportName = "report.html";
inline constexpr const char* kOverlaysName = "overlays";
inline constexpr const char* kRunName = "run.json";
inline constexpr const char* kJournalName = ".lyco-journal";
inline constexpr int kResultsFormatVersion = 1;

/// A command's output folder, locked while this lives. Results are written to a staging place and
/// replace the earlier ones only when all are complete. It removes or replaces only the files
/// that it has recorded as its own, in subfolders too.
class OutputFolder {
 public:
  /// `names` are the files and folders that `command` writes. Refuses a folder in use, one with
  /// another command's results, and one where those names are someone else's files.
  OutputFolder(fs::path path, std::string command, std::vector<std::string> names);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const fs::path& path() const { return path_; }
  fs::path staged(const fs::path& name) const { return staging_ / name; }

  /// Moves the staged results into place, and last `run.json`: `details` with the versions added.
  void publish(Json details);

 private:
  void require_own_names() const;
  void stage_contents() const;
  void remove_stale_contents() const;
  void move_in() const;

  fs::path path_;
  std::string command_;
  std::vector<std::string> names_;
  fs::path staging_;
  FolderLock lock_;
};

/// Removes what an unfinished run saved in `folder`.
void discard_journal(const fs::path& folder);

/// Tells whether a file, named below `folder`, is a picture that lyco drew. Null for a folder that
/// holds none.
std::function<bool(const fs::path&)> overlay_test(const fs::path& folder);

}  // namespace lyco
