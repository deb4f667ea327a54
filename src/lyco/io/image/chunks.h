#pragma once

#include <string>
#include <string_view>

// PNG and WebP files are lists of named chunks. Both functions give nothing for a file without that
// chunk, or of another format. `bytes` may be the start of a file.

namespace lyco {

std::string profile_chunk(std::string_view bytes);
std::string_view exif_chunk(std::string_view bytes);

}  // namespace lyco
