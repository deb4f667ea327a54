#pragma once

#include <string>
#include <vector>

#include "lyco/run/overwrite.h"
#include "lyco/run/process_frames.h"

// A shard keeps the journal of its frames. Merging plays all journals back, in order, to the code
// that a single run hands its frames to, and so needs neither the model nor their pixels.

namespace lyco {

/// What a shard's run.json needs beside the part from `process_frames`. `job` holds what the
/// command needs to finish the run; all shards must have the same.
Json shard_record(const DetectorInfo& info, const std::vector<InputFile>& files, const Json& job);

/// All shards of one run.
class Shards {
 public:
  /// `folders` are shards, or hold them, in any order. An Error names a shard that is missing,
  /// doubled, unfinished or of another run.
  explicit Shards(const std::vector<fs::path>& folders);

  std::string command() const { return runs_.front().at("command"); }
  const Json& job() const { return runs_.front().at("shard").at("job"); }
  /// Null for shards of lyco 0.1.0.
  Json input_sample() const { return runs_.front().value(kInputSampleKey, Json()); }
  DetectorInfo detector_info() const;

  /// Throws unless the shards were made from these files and cameras.
  void require_files(const std::vector<InputFile>& files) const;
  /// Throws if `out` is one of the shards.
  void require_apart(const fs::path& out) const;

  /// As `process_frames`. `collect` is also told each frame's shard.
  Json play(const std::function<void(FrameResult, const fs::path&)>& collect,
            Progress& progress) const;

  /// Of shards in an earlier format only the detections are kept, and the rest is read from the run
  /// again, by this analyzer. Nothing for shards of today's format.
  std::optional<FrameAnalyzer> analyzer_for_old_format() const;

 private:
  std::vector<fs::path> folders_;  ///< By their numbers.
  std::vector<Json> runs_;         ///< Each one's run.json.
};

}  // namespace lyco
