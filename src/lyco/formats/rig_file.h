#pragma once

#include <string>

#include "lyco/core/camera.h"
#include "lyco/formats/files.h"

namespace lyco {

/// No depth camera sees nearer, and a distance in metres lies below it.
inline constexpr double kMinForegroundMm = 50;

/// Reads a rig.toml. A misspelt key, a doubled name or a senseless value is an Error that names the
/// file and the line.
Rig read_rig(const fs::path& path);

/// The text of a rig.toml that reads back as `rig`.
std::string rig_text(const Rig& rig);

}  // namespace lyco
