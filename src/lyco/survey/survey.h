#pragma once

#include "lyco/core/progress.h"
#include "lyco/detect/finder.h"
#include "lyco/detect/summary.h"
#include "lyco/plots/results.h"
#include "lyco/survey/source.h"

namespace lyco {

struct SurveyOptions {
  SourceOptions source;
  fs::path out;
  fs::path layout;  ///< Without one, each row is a plot.
  /// From the cameras to the near fruit, for a run without depth. Parallax tells it otherwise.
  std::optional<double> distance_mm;
  FinderOptions finder;
  PlotOptions plots;
};

struct Surveyed {
  PlotSummary plots;
  std::size_t fruit = 0;
  int frames = 0;
  int failed_frames = 0;
};

/// Counts each fruit of a run once, and writes the tables and the report into `options.out`. A
/// frame that cannot be read is marked as failed, and lowers the coverage.
Surveyed survey(const SurveyOptions& options, Progress& progress);

/// Finds and measures the fruit in one part of the frames. Counting waits for `merge_survey`.
Totals survey_shard(const SurveyOptions& options, Shard shard, Progress& progress);

class Shards;

/// Writes what `survey` would have written in one run. It reads the run's tables and the layout
/// again, and the few pictures that the report shows.
Surveyed merge_survey(const Shards& shards, const fs::path& out, Progress& progress);

}  // namespace lyco
