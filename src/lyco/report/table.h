#pragma once

#include <string>
#include <vector>

namespace lyco {

/// Figures for people, on a terminal or on a page. The first column names the row.
struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

/// The title, then the columns lined up.
std::string format_table(const Table& table);

}  // namespace lyco
