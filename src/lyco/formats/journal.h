#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "lyco/formats/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace lyco {

/// Work that is to outlive a kill or a power cut, in a hidden SQLite file of a locked output
/// folder. Any number of threads may use it at once. A failed write is an Error.
class Journal {
 public:
  /// Keeps what an earlier run saved, unless that is damaged.
  explicit Journal(const fs::path& folder);

  /// A hash of all that a piece of work depends on: chain calls through `earlier`.
  static std::uint64_t key(std::string_view bytes, std::uint64_t earlier = 0);

  std::optional<std::string> find(std::uint64_t key);
  void save(std::uint64_t key, std::string_view value);

  /// Removes the folder's journal, which is not open.
  static void discard(const fs::path& folder);

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  int open();
  [[noreturn]] void fail() const;

  fs::path path_;
  std::mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  Statement select_;
  Statement insert_;
};

}  // namespace lyco
