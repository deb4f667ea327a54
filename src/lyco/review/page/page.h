#pragma once

#include <optional>

#include "lyco/review/http/local_server.h"

namespace lyco::review {

/// The page at "/", its script or its style. None of them holds anything of a run.
std::optional<Reply> page_part(const std::string& path);

}  // namespace lyco::review
