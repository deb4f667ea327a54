#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lyco/core/path.h"
#include "lyco/core/table.h"
#include "lyco/io/table/csv.h"

// lyco's own CSV files, read back by their columns' names. Columns that this release does not know
// pass through as they are.

namespace lyco::review {

/// Cells that can be changed.
struct Grid {
  std::string name;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> lines;

  /// In the last line. A column that the grid lacks is passed over.
  void set(std::string_view column, Cell cell);
  /// Sets every column that `table` has too, from its line `line`.
  void set(const Table& table, std::size_t line);
  /// It refers to the grid.
  Table table() const;
  /// Moves the lines to `file` once there are many, so that a long table needs little memory.
  void drain_into(CsvWriter& file);
};

/// Holds the file's text alone, so that a million lines open quickly.
class StoredTable {
 public:
  /// Nothing where the table lacks the column.
  using Place = std::optional<std::size_t>;

  class Line {
   public:
    /// As the user named it, without the guard against formulas. Empty for an absent column.
    std::string_view text(Place column) const;
    std::optional<double> number(Place column) const;
    std::optional<bool> flag(Place column) const;
    /// Refuses all but whole numbers from 0 up.
    int integer(Place column) const;

   private:
    friend StoredTable;
    std::vector<std::string> cells_;
  };

  explicit StoredTable(const fs::path& path);

  const std::vector<std::string>& header() const { return header_; }
  Place find(std::string_view column) const;
  /// Refuses a table without it.
  Place require(std::string_view column) const;

  /// An Error of `visit` gets the file and the line in front.
  void for_each(const std::function<void(const Line&)>& visit) const;

  /// Without lines, and with `more` columns after the table's own.
  Grid grid(const std::vector<std::string>& more) const;
  void append(const Line& line, Grid& grid) const;

 private:
  fs::path path_;
  std::string text_;
  std::vector<std::string> header_;
  std::vector<bool> holds_names_;  ///< These stay text, even if they look like numbers.
};

}  // namespace lyco::review
