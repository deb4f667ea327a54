#pragma once

#include <filesystem>

namespace lyco {

namespace fs = std::filesystem;

}  // namespace lyco
