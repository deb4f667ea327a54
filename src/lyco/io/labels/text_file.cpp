#include "lyco/io/labels/text_file.h"

#include <simdjson.h>

#include <algorithm>
#include <sstream>

#include "lyco/core/error.h"
#include "lyco/core/text.h"

namespace lyco {

void require_utf8(std::string_view text) {
  if (!simdjson::validate_utf8(text)) throw Error("is not UTF-8 text; save it as UTF-8");
}

std::string read_label_text(const fs::path& file) {
  std::string text = read_text(file);
  require_utf8(text);
  return text;
}

std::vector<std::string> read_lines(const fs::path& file) {
  std::string text = read_text(file);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.emplace_back(trim(line));
  return lines;
}

}  // namespace lyco
