#pragma once

#include "lyco/labels/labels.h"
#include "lyco/report/table.h"

namespace lyco {

/// The paper's Table 2: images and fruit, by camera and class.
Table label_stats(const Labels& labels);

}  // namespace lyco
