#include "lyco/formats/data_table.h"

#include <cmath>

#include "lyco/formats/csv.h"

namespace lyco {
namespace {

struct AsCsv {
  std::string operator()(std::monostate /*unknown*/) const { return "NA"; }
  std::string operator()(Date date) const { return format_date(date); }
  std::string operator()(const auto& text_or_number) const { return csv_cell(text_or_number); }
};

std::string csv_line(const std::vector<Value>& values) {
  std::string line;
  for (const Value& value : values) line += std::visit(AsCsv(), value) + ',';
  line.back() = '\n';
  return line;
}

}  // namespace

double round_to(double number, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(number * scale) / scale + 0.0;  // The sum turns -0 into 0.
}

Value rounded(std::optional<double> number, int decimals) {
  if (!number || !std::isfinite(*number)) return {};
  return round_to(*number, decimals);
}

void write_csv(const fs::path& path, const DataTable& table) {
  OutputFile file(path);
  file.write(csv_line({table.header.begin(), table.header.end()}));
  for (std::size_t i = 0; i < table.size; ++i) file.write(csv_line(table.line(i)));
  file.commit();
}

}  // namespace lyco
