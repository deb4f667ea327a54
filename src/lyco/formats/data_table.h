#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "lyco/formats/date.h"
#include "lyco/formats/files.h"

namespace lyco {

/// Unknown, a text, a number or a date.
using Value = std::variant<std::monostate, std::string, double, Date>;

double round_to(double number, int decimals);
/// The same as a cell, which is unknown if the number is.
Value rounded(std::optional<double> number, int decimals = 0);

/// A table of results whose cells keep their types. Its lines are made as they are written.
struct DataTable {
  std::string name;
  std::vector<std::string> header;
  std::size_t size = 0;
  std::function<std::vector<Value>(std::size_t)> line;
};

void write_csv(const fs::path& path, const DataTable& table);

}  // namespace lyco
