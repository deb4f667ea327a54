#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "lyco/core/path.h"

namespace lyco {

/// No single input file may be larger.
inline constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{2} << 30U;
/// Nor may its JSON be nested deeper.
inline constexpr int kMaxNesting = 100;

/// Errors give the cause alone; the caller names the file.
std::string read_file(const fs::path& path);
/// UTF-8 text, without a byte-order mark.
std::string read_text(const fs::path& path);

/// With its dot, in lower case.
std::string extension_of(const fs::path& path);
bool is_hidden(const fs::path& path);

/// A file that appears under its name whole or not at all: it is written beside its place, and
/// `commit` moves it there. Every failure, a full disk too, is an Error that names it.
class OutputFile {
 public:
  explicit OutputFile(fs::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  fs::path path_;
  fs::path partial_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

void write_file(const fs::path& path, std::string_view bytes);

/// Writes a file in place, making its folders. For files in a folder that is itself not yet in
/// place.
void write_plainly(const fs::path& path, std::string_view bytes);

/// A new folder that appears under its name whole or not at all.
class OutputTree {
 public:
  explicit OutputTree(const fs::path& path);
  OutputTree(const OutputTree&) = delete;
  OutputTree& operator=(const OutputTree&) = delete;
  ~OutputTree();

  /// Any number of threads may write at once.
  void write(const fs::path& name, std::string_view bytes) const {
    write_plainly(partial_ / name, bytes);
  }
  void commit() const { fs::rename(partial_, path_); }

 private:
  fs::path path_;
  fs::path partial_;
};

}  // namespace lyco
