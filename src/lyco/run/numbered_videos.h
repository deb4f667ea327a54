#pragma once

#include "lyco/io/output_folder.h"
#include "lyco/pipeline/options.h"
#include "lyco/pipeline/survey.h"

namespace lyco {

/// Stages a video for each camera's pass along a face, in which every counted fruit has its number
/// and every other detection a thin grey ring. A sample is the first few passes.
void write_numbered_videos(const SurveyResult& result, Share share, const OutputFolder& folder);

}  // namespace lyco
