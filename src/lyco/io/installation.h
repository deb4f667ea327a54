#pragma once

#include "lyco/core/module.h"
#include "lyco/io/files.h"

namespace lyco {

/// `otherwise` where it is not set, or empty.
std::string environment_variable(const char* name, const std::string& otherwise = "");

}  // namespace lyco
