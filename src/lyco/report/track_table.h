#pragma once

#include "lyco/core/table.h"
#include "lyco/pipeline/survey.h"

namespace lyco {

/// tracks.csv: a line for each track, with its best view and the classifier's features.
Table track_table(const SurveyResult& result);

}  // namespace lyco
