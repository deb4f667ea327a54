#include "lyco/formats/csv.h"

#include <iomanip>
#include <sstream>

namespace lyco {

std::string csv_cell(std::string_view text) {
  std::string cell = (text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;\"\r\n\t") == std::string::npos) return cell;
  std::ostringstream quoted;
  quoted << std::quoted(cell, '"', '"');
  return quoted.str();
}

}  // namespace lyco
