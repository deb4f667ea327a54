#pragma once

#include "lyco/io/json.h"
#include "lyco/train/history.h"

namespace lyco {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metrics, ap, ap50, class_ap, near_f1, f1, min_score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History::Losses, step, steps, mean)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History::Validation, step, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, step, seconds, losses, validations)

}  // namespace lyco
