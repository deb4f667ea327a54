#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lyco/io/files.h"

// Label files are UTF-8. In any other encoding, two classes could end up with one garbled name.

namespace lyco {

void require_utf8(std::string_view text);
std::string read_label_text(const fs::path& file);
/// Trimmed. They may end in a bare carriage return too.
std::vector<std::string> read_lines(const fs::path& file);

}  // namespace lyco
