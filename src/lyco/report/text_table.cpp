#include "lyco/report/text_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "lyco/core/text.h"

namespace lyco {
namespace {

std::size_t characters_in(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace

TextTable as_text(std::string title, const Table& table, const std::vector<Shown>& columns) {
  TextTable text{std::move(title), {}, std::vector<std::vector<std::string>>(table.size)};
  for (const auto& [name, decimals, label] : columns) {
    text.header.emplace_back(label);
    const Column& column = *table.find(name);
    for (std::size_t i = 0; i < table.size; ++i) {
      const Cell cell = column.cell(i);
      std::string& shown = text.rows[i].emplace_back("NA");
      if (const auto* words = std::get_if<std::string>(&cell)) shown = *words;
      if (const auto* number = std::get_if<double>(&cell))
        shown = format_figure(round_to(*number, decimals), decimals);
    }
  }
  return text;
}

std::string format_table(const TextTable& table) {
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
