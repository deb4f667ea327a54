#pragma once

#include "lyco/survey/survey.h"

// The options of a survey, as its shards hand them on to the merge.

namespace lyco {

/// All but `out` and the finder's. Its paths hold from any folder.
Json job_of(const SurveyOptions& options);
SurveyOptions options_of(const Json& job, const fs::path& out);

}  // namespace lyco
