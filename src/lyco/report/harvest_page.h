#pragma once

#include "lyco/report/harvest_tables.h"

namespace lyco {

std::string render_harvest_page(const Calibration& calibration, const HarvestScore& held_out,
                                const HarvestSummary& summary,
                                const std::vector<std::string>& doubts);

}  // namespace lyco
