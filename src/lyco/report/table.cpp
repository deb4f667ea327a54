#include "lyco/report/table.h"

#include <fmt/format.h>

#include <algorithm>

namespace lyco {
namespace {

std::size_t characters_in(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace

std::string format_table(const Table& table) {
  std::vector<std::vector<std::string>> lines = table.rows;
  lines.insert(lines.begin(), table.header);
  std::vector<std::size_t> widths(table.header.size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), characters_in(line[i]));
    }
  }
  std::string text = table.title + "\n";
  for (const auto& line : lines) {
    std::string cells = fmt::format("  {:<{}}", line.front(), widths.front());
    for (std::size_t i = 1; i < line.size(); ++i) {
      cells += fmt::format("  {:>{}}", line[i], widths[i]);
    }
    text += cells.substr(0, cells.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace lyco
