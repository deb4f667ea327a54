#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lyco/core/date.h"
#include "lyco/io/files.h"
#include "lyco/io/table/workbook_reader.h"

namespace lyco {

/// A user's table, as people and spreadsheets save one: an xlsx workbook, or text with commas,
/// semicolons or tabs. It may have a title above the header, empty lines, totals and decimal
/// commas.
///
/// Columns are asked for by their name in lower case: `start_mm` finds "Start (mm)" too. They are
/// read whole, since one cell may settle what another means. Each has `size()` entries. Every error
/// names the file, and the line and column where there is one.
class Sheet {
 public:
  /// The header is the first line that has all the `required` columns. Here and below, "a|b" asks
  /// for a column with either name. Of a workbook, the sheet that has such a header is read. If
  /// several have, it is the one with `sheet_word` (in lower case) in its name, or it is refused.
  Sheet(const fs::path& path, const std::vector<std::string>& required,
        std::string_view sheet_word = "");

  /// The lines below the header, less the empty ones. There is at least one.
  std::size_t size() const { return lines_.size(); }
  /// As written, less the spaces around them.
  const std::vector<std::string>& header() const { return header_; }
  std::optional<std::size_t> find(std::string_view column) const;
  bool has(std::string_view column) const { return find(column).has_value(); }

  // These refuse an empty cell.
  std::vector<std::string> names(std::string_view column) const;
  std::vector<double> numbers(std::string_view column) const;
  std::vector<Time> times(std::string_view column) const;

  // These give "" or nothing for an empty cell, for NA, and throughout if the column is absent.
  std::vector<std::string> texts(std::string_view column) const;
  std::vector<std::optional<double>> optional_numbers(std::string_view column) const;
  /// `order` is for 01/02/2024, where no other cell settles it. In a column that is asked for as a
  /// date, a spreadsheet's count of days is one too.
  std::vector<std::optional<Time>> optional_times(std::string_view column,
                                                  DateOrder order = DateOrder::kUnknown) const;

  /// Without the apostrophe that a CsvWriter puts before a formula.
  std::string_view cell(std::size_t entry, std::size_t column) const;
  /// As they are stored, without the empty ones at the end.
  std::vector<std::string_view> cells(std::size_t entry) const;

  /// The entry's line in the file, from 1.
  int line(std::size_t entry) const { return lines_[entry]; }
  /// "layout.csv: line 7" or "layout.csv: line 7, column start_mm", for the caller's own errors.
  std::string place(std::size_t entry, std::string_view column = "") const;

 private:
  void add_line(SheetLine line, const std::vector<std::size_t>& required);
  CellKind kind(std::size_t entry, std::size_t column) const;

  std::string file_;
  std::optional<char> separator_;  ///< A workbook has none.
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
  std::vector<CellKind> kinds_;      ///< One for each of a workbook's `cells_`.
  std::vector<std::size_t> starts_;  ///< Of each entry in `cells_`, and the end of the last.
  std::vector<int> lines_;
};

/// What two spellings of a column's name share: its letters and digits, in lower case.
std::string column_key(std::string_view name);

}  // namespace lyco
