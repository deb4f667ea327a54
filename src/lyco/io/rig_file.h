#pragma once

#include <string>

#include "lyco/core/camera.h"
#include "lyco/io/files.h"

namespace lyco {

/// Reads a rig.toml. A misspelt key, a doubled name or a senseless value is an Error that names the
/// file and the line.
Rig read_rig(const fs::path& path);

/// The text of a rig.toml that reads back as `rig`.
std::string rig_text(const Rig& rig);

}  // namespace lyco
