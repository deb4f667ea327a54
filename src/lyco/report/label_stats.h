#pragma once

#include "lyco/io/labels/labels.h"
#include "lyco/report/text_table.h"

namespace lyco {

/// The paper's Table 2: images and fruit, by camera and class.
TextTable label_stats(const Labels& labels);

}  // namespace lyco
