#pragma once

#include "lyco/sources/survey_source.h"

namespace lyco {

/// Places the photos of `source`, which are named after the plots of `layout`. Each plot's photos
/// are one row, and get corners as if they were the keyframes of a video, in the order of their
/// names. A photo of no plot is a row of its own.
SurveySource read_plot_photos(SurveySource source, const Layout& layout);

}  // namespace lyco
