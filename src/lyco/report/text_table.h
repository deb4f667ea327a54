#pragma once

#include <string>
#include <vector>

#include "lyco/core/table.h"

namespace lyco {

/// Figures for people, on a terminal or on a page. The first column names the row.
struct TextTable {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

/// How a column of a Table is shown.
struct Shown {
  const char* column;
  int decimals = 0;
  const char* label = column;
};

TextTable as_text(std::string title, const Table& table, const std::vector<Shown>& columns);

/// The title, then the columns lined up.
std::string format_table(const TextTable& table);

}  // namespace lyco
