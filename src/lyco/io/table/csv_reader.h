#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lyco {

/// Cells pasted from a web page end in spaces that do not break, which go too.
std::string_view trim_cell(std::string_view text);

/// Splits text into records of cells, as RFC 4180 does, with any line ends. Spaces around a cell
/// are dropped, and quotes that do not enclose a whole cell are part of it.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// False at the end of the text.
  bool next(std::vector<std::string>& cells);

  /// Where the last record began, from 1.
  int line() const { return line_; }

 private:
  std::optional<std::string> take_quoted();
  std::string_view take_plain();
  bool ends_cell(char c) const { return c == separator_ || c == '\n' || c == '\r'; }

  std::string_view rest_;
  char separator_;
  int line_ = 0;
  int next_line_ = 1;
};

}  // namespace lyco
