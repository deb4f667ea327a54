#pragma once

#include <string>
#include <string_view>

#include "lyco/core/table.h"
#include "lyco/io/files.h"

namespace lyco {

/// Writes a CSV file from tables that have the same columns. What is unknown is NA. Text that a
/// spreadsheet would run as a formula gets an apostrophe in front.
class CsvWriter {
 public:
  /// Writes the header of `first`, and its lines.
  CsvWriter(const fs::path& path, const Table& first);

  void add(const Table& table);
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
};

inline void write_csv(const fs::path& path, const Table& table) { CsvWriter(path, table).commit(); }

}  // namespace lyco
