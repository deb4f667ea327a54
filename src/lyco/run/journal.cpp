#include "lyco/run/journal.h"

#include <sqlite3.h>

#include "lyco/core/error.h"
#include "lyco/io/output_folder.h"

// Linked as a library, it would take the place of the other version inside librealsense.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace lyco {
namespace {

/// An exclusive lock spares the log its shared memory, which network file systems lack. Commits do
/// not wait for the disk: a power cut loses the last ones, and damages nothing.
constexpr const char* kSetUp = R"(
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS frames (key INTEGER NOT NULL, result BLOB NOT NULL);
  CREATE INDEX IF NOT EXISTS by_key ON frames (key);)";

std::string_view blob_of(sqlite3_stmt* statement) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, 0));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, 0))};
}

}  // namespace

Journal::Database Journal::open(const fs::path& path, int flags) {
  sqlite3* database = nullptr;
  // The output folder's lock guards the file, and some file systems have none of SQLite's.
  sqlite3_open_v2(fs::absolute(path).c_str(), &database, flags, "unix-none");
  return {database, sqlite3_close};
}

Journal::Statement Journal::prepare(const Database& database, const std::string& text) {
  sqlite3_stmt* prepared = nullptr;
  sqlite3_prepare_v2(database.get(), text.c_str(), -1, &prepared, nullptr);
  return {prepared, sqlite3_finalize};
}

Journal::Journal(fs::path path)
    : path_(std::move(path)),
      database_(nullptr, sqlite3_close),
      select_(nullptr, sqlite3_finalize),
      insert_(nullptr, sqlite3_finalize) {
  const auto set_up = [&] {
    database_ = open(path_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    return sqlite3_exec(database_.get(), kSetUp, nullptr, nullptr, nullptr);
  };
  int status = set_up();
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) {
    database_.reset();
    discard_journal(path_.parent_path());
    status = set_up();
  }
  if (status != SQLITE_OK) fail();
  const Statement last = prepare(database_, "SELECT max(rowid) FROM frames");
  if (sqlite3_step(last.get()) != SQLITE_ROW) fail();
  earlier_ = sqlite3_column_int64(last.get(), 0);
  select_ = prepare(
      database_, fmt::format("SELECT result FROM frames WHERE key = ? AND rowid <= {}", earlier_));
  insert_ = prepare(database_, "INSERT INTO frames VALUES (?, ?)");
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
  std::optional<std::string> result;
  if (sqlite3_step(select_.get()) == SQLITE_ROW) result = blob_of(select_.get());
  sqlite3_reset(select_.get());
  return result;
}

void Journal::append(std::uint64_t key, std::string_view result) {
  const std::scoped_lock lock(mutex_);
  sqlite3_bind_int64(insert_.get(), 1, static_cast<sqlite3_int64>(key));
  sqlite3_bind_blob64(insert_.get(), 2, result.data(), result.size(), SQLITE_STATIC);
  sqlite3_step(insert_.get());
  if (sqlite3_reset(insert_.get()) != SQLITE_OK) fail();
}

void Journal::copy_to(const fs::path& path) {
  const std::string file = fs::absolute(path).string();
  for (const std::string& text : {fmt::format("DELETE FROM frames WHERE rowid <= {}", earlier_),
                                  std::string("VACUUM INTO ?")}) {
    const Statement statement = prepare(database_, text);
    sqlite3_bind_text(statement.get(), 1, file.c_str(), -1, SQLITE_STATIC);
    if (sqlite3_step(statement.get()) != SQLITE_DONE) fail();
  }
}

void Journal::play(const fs::path& path, const std::function<void(std::string_view)>& visit) {
  const Database database = open(path, SQLITE_OPEN_READONLY);
  const Statement all = prepare(database, "SELECT result FROM frames ORDER BY rowid");
  while (sqlite3_step(all.get()) == SQLITE_ROW) visit(blob_of(all.get()));
}

}  // namespace lyco
