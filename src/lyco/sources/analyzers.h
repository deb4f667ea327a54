#pragma once

#include <map>
#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/io/labels/labels.h"
#include "lyco/pipeline/frame_analyzer.h"
#include "lyco/sources/inputs.h"

namespace lyco {

/// An analyzer with the model or the detections that `options` name. The detections are paired with
/// `files` by name.
FrameAnalyzer load_analyzer(const DetectorOptions& options, Progress& progress,
                            const std::vector<InputFile>& files = {});

/// One that looks each frame's fruit up by its name. `source` says where they are from.
FrameAnalyzer stored_analyzer(DetectorInfo info, std::map<std::string, LabelledImage> by_name,
                              const std::string& source);

}  // namespace lyco
