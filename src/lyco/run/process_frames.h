#pragma once

#include <functional>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/io/output_folder.h"
#include "lyco/pipeline/frame_analyzer.h"
#include "lyco/sources/inputs.h"
#include "lyco/sources/shard.h"

namespace lyco {

inline constexpr const char* kShardName = "shard.sqlite";

struct FrameJob {
  const std::vector<InputFile>* files = nullptr;
  const FrameAnalyzer* analyzer = nullptr;
  Task task = Task::kDetect;
  std::optional<Shard> shard;
  /// Optional work on each frame that did not fail, on any core and in any order. It may ask for
  /// the pixels. An exception ends the run.
  std::function<void(const FrameResult&, const std::function<Pixels()>&)> draw;
};

/// Gets every frame's result, in order and one at a time.
using Collect = std::function<void(FrameResult)>;

/// Analyses the job's frames on all cores, holding only a few at once. A model's results are kept
/// in the folder's journal, so that after a kill the same call repeats no work. For a shard, it
/// stages that journal. Returns what run.json says of this.
Json process_frames(const FrameJob& job, const OutputFolder& folder, const Collect& collect,
                    Progress& progress);

void warn_of_failure(const FrameResult& result, Progress& progress);

}  // namespace lyco
