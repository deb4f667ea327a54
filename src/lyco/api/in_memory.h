#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "lyco/api/image.h"
#include "lyco/core/progress.h"
#include "lyco/pipeline/survey.h"

// The pipeline on frames in memory, which C++ and Python both wrap. A bad argument is a UsageError.

namespace lyco {

struct CollectedWarnings : Progress {
  std::vector<std::string> all;

  void warn(const std::string& message) override { all.push_back(message); }
};

/// Refuses `detections`, since frames in memory have no names to look up.
FrameAnalyzer analyzer_for_memory(const DetectorOptions& options, Progress& progress);

/// Reads the caller's pixels in place, unless they are BGR or metres.
FrameResult analyze_images(const FrameAnalyzer& analyzer, const Frame& frame,
                           const api::Image& colour, const api::Image& depth, Task task);

/// A survey that any number of threads may feed and ask.
class SharedSurvey {
 public:
  SharedSurvey(FrameAnalyzer analyzer, const SurveyOptions& options);

  /// Returns what came of the frame, without what only the survey needs.
  FrameResult add(const Place& place, const api::Image& colour, const api::Image& depth,
                  const Camera& camera);
  SurveyResult result() const;

  const SurveyOptions& options() const { return options_; }
  const std::vector<FruitClass>& classes() const { return analyzer_.info().classes; }

 private:
  FrameAnalyzer analyzer_;
  SurveyOptions options_;
  mutable std::mutex mutex_;
  Survey survey_;
  std::map<std::string, std::string> row_spellings_;  ///< These two go by `name_key`.
  std::map<std::string, std::string> side_spellings_;
};

}  // namespace lyco
