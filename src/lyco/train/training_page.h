#pragma once

#include <string>

#include "lyco/report/count_check.h"
#include "lyco/train/history.h"
#include "lyco/train/setup.h"

namespace lyco {

/// The HTML report of a finished run: its figures, and curves of the losses and of validation.
std::string training_page(const Setup& setup, const History& history,
                          const std::optional<CountCheck>& counts, bool paper_recipe,
                          const std::vector<std::string>& warnings);

}  // namespace lyco
