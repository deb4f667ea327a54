#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lyco/io/files.h"

namespace lyco {

/// Neither the parts of a workbook nor the text of its cells may be larger once unpacked.
inline constexpr std::size_t kMaxWorkbookBytes = std::size_t{64} << 20U;

enum class CellKind : std::uint8_t {
  kText,
  kNumber,        ///< Its text has a decimal point, whatever the writer's language.
  kUncalculated,  ///< A formula that was saved without its value.
};

struct SheetLine {
  int number = 0;  ///< From 1.
  std::vector<std::string> cells;
  std::vector<CellKind> kinds;  ///< One for each cell; none in a line of CSV.
};

struct Worksheet {
  std::string name;
  std::vector<SheetLine> lines;  ///< Less the empty ones.
};

/// The sheets of an xlsx file that are not hidden. Dates are in ISO 8601, numbers have 15 digits at
/// most, and a formula is its stored value. Errors give the cause alone.
std::vector<Worksheet> read_workbook(const fs::path& path);

/// A spreadsheet's count of days, in which 1970-01-01 is this.
inline constexpr int kSerialOf1970 = 25'569;

}  // namespace lyco
