#include "lyco/io/table/csv.h"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "lyco/io/utf8.h"

namespace lyco {
namespace {

struct AsCsv {
  std::string operator()(std::monostate /*unknown*/) const { return "NA"; }
  std::string operator()(Date date) const { return format_date(date); }
  std::string operator()(double number) const { return fmt::to_string(number); }

  std::string operator()(const std::string& text) const {
    std::string cell = (text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + escape_bad_utf8(text);
    if (cell.find_first_of(",;\"\r\n\t") == std::string::npos) return cell;
    std::ostringstream quoted;
    quoted << std::quoted(cell, '"', '"');
    return quoted.str();
  }
};

}  // namespace

CsvWriter::CsvWriter(const fs::path& path, const Table& first) : file_(path) {
  std::string header;
  for (const Column& column : first.columns) header += AsCsv()(column.name) + ',';
  header.back() = '\n';
  file_.write(header);
  add(first);
}

void CsvWriter::add(const Table& table) {
  for (std::size_t i = 0; i < table.size; ++i) {
    std::string line;
    for (const Column& column : table.columns) line += std::visit(AsCsv(), column.written(i)) + ',';
    line.back() = '\n';
    file_.write(line);
  }
}

}  // namespace lyco
