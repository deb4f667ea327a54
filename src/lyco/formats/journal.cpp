#include "lyco/formats/journal.h"

#include <sqlite3.h>
// Linked as a library, it would take the place of the other version inside librealsense.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lyco/core/error.h"

namespace lyco {
namespace {

constexpr const char* kJournalName = ".lyco-journal";

/// An exclusive lock spares the log its shared memory, which network file systems lack. Commits do
/// not wait for the disk: a power cut loses the last ones, and damages nothing.
constexpr const char* kSetUp = R"(
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS work (key INTEGER PRIMARY KEY, value BLOB NOT NULL);)";

}  // namespace

Journal::Journal(const fs::path& folder)
    : path_(folder / kJournalName),
      database_(nullptr, sqlite3_close),
      select_(nullptr, sqlite3_finalize),
      insert_(nullptr, sqlite3_finalize) {
  int status = open();
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) {
    database_.reset();
    discard(folder);
    status = open();
  }
  if (status != SQLITE_OK) fail();

  const auto prepare = [&](Statement& statement, const char* text) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(database_.get(), text, -1, &prepared, nullptr) != SQLITE_OK) fail();
    statement.reset(prepared);
  };
  prepare(select_, "SELECT value FROM work WHERE key = ?");
  prepare(insert_, "INSERT OR REPLACE INTO work VALUES (?, ?)");
}

int Journal::open() {
  sqlite3* database = nullptr;
  const int status = sqlite3_open(fs::absolute(path_).c_str(), &database);
  database_.reset(database);
  return status == SQLITE_OK ? sqlite3_exec(database, kSetUp, nullptr, nullptr, nullptr) : status;
}

void Journal::fail() const {
  const bool damaged = sqlite3_errcode(database_.get()) == SQLITE_CORRUPT;
  throw Error("{}: cannot be written: {}; {}, and run the same command again", path_.string(),
              sqlite3_errmsg(database_.get()), damaged ? "remove it" : "make room");
}

std::uint64_t Journal::key(std::string_view bytes, std::uint64_t earlier) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), earlier);
}

std::optional<std::string> Journal::find(std::uint64_t key) {
  const std::scoped_lock lock(mutex_);
  sqlite3_bind_int64(select_.get(), 1, static_cast<sqlite3_int64>(key));
  std::optional<std::string> value;
  if (sqlite3_step(select_.get()) == SQLITE_ROW) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(select_.get(), 0));
    value.emplace(bytes, bytes + sqlite3_column_bytes(select_.get(), 0));
  }
  sqlite3_reset(select_.get());
  return value;
}

void Journal::save(std::uint64_t key, std::string_view value) {
  const std::scoped_lock lock(mutex_);
  sqlite3_bind_int64(insert_.get(), 1, static_cast<sqlite3_int64>(key));
  sqlite3_bind_blob64(insert_.get(), 2, value.data(), value.size(), SQLITE_STATIC);
  sqlite3_step(insert_.get());
  if (sqlite3_reset(insert_.get()) != SQLITE_OK) fail();
}

void Journal::discard(const fs::path& folder) {
  for (const char* suffix : {"-wal", "-journal", ""}) {
    fs::remove(folder / fmt::format("{}{}", kJournalName, suffix));
  }
}

}  // namespace lyco
