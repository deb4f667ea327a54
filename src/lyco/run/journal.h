#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "lyco/core/path.h"

struct sqlite3;
struct sqlite3_stmt;

namespace lyco {

/// The results of a run's frames, in order, in an SQLite file that outlives a kill or a power cut.
/// A run that resumes looks its frames up there, and a shard keeps the file for the merge. Any
/// number of threads may use it at once. A failed write is an Error.
class Journal {
 public:
  /// `path` lies in a locked output folder. Keeps what earlier runs saved, unless it is damaged.
  explicit Journal(fs::path path);

  /// A hash of all that a result depends on: chain calls through `earlier`.
  static std::uint64_t key(std::string_view bytes, std::uint64_t earlier = 0);

  /// Among the results of earlier runs.
  std::optional<std::string> find(std::uint64_t key);
  void append(std::uint64_t key, std::string_view result);

  /// Writes this run's results alone to a new file.
  void copy_to(const fs::path& path);
  /// Hands the results in such a file to `visit`, in order, as far as they can be read.
  static void play(const fs::path& path, const std::function<void(std::string_view)>& visit);

 private:
  using Database = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  static Database open(const fs::path& path, int flags);
  static Statement prepare(const Database& database, const std::string& text);
  [[noreturn]] void fail() const;

  fs::path path_;
  std::mutex mutex_;
  Database database_;
  std::int64_t earlier_ = 0;  ///< The last row that an earlier run wrote.
  Statement select_;
  Statement insert_;
};

}  // namespace lyco
