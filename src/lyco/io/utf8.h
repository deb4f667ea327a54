#pragma once

#include <string>
#include <string_view>

namespace lyco {

/// `text` as every file that lyco writes can hold it. Bytes that are not UTF-8, as in a file name
/// from an old system, are spelt as in a URL: `caf%E9`. So are U+FFFE and U+FFFF, which XML
/// forbids. Escaping a second time changes nothing.
std::string escape_bad_utf8(std::string_view text);

}  // namespace lyco
