#pragma once

#include <string>
#include <vector>

#include "lyco/report/season_tables.h"

namespace lyco {

std::string render_season_page(const SeasonResult& result,
                               const std::vector<std::string>& warnings);

}  // namespace lyco
