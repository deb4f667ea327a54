#pragma once

#include "lyco/io/json.h"
#include "lyco/pipeline/survey.h"

namespace lyco {

/// What a survey's report shows, and its tables do not hold. With it, `lyco review` makes the
/// report again.
inline constexpr const char* kSurveyRecordName = "survey.json";

Json survey_record(const SurveyResult& result);

/// Gives all that `record` holds to `result`, whose plots and fruit were read from the tables.
void restore_survey(const Json& record, SurveyResult& result);

}  // namespace lyco
