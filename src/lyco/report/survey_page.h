#pragma once

#include <string>

#include "lyco/core/path.h"
#include "lyco/pipeline/survey.h"
#include "lyco/report/pictures.h"

namespace lyco {

/// `source` says where the frames and the fruit came from. `folder` is where the page will lie,
/// from which it links to the frames.
std::string render_survey_page(const SurveyResult& result, const Pictures& pictures,
                               const SurveyOptions& options, const std::string& source,
                               const fs::path& folder);

}  // namespace lyco
