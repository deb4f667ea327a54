#pragma once

#include "lyco/detect/finder.h"
#include "lyco/detect/frames.h"
#include "lyco/formats/output_folder.h"

// A shard stores what came of each of its frames. Merging plays all frames back, in order, to the
// code that a single run hands them to, and so needs neither the model nor their pixels.

namespace lyco {

inline constexpr const char* kShardName = "shard.msgpack";

class ShardWriter {
 public:
  /// `job` holds what the command needs to finish the run; all shards must have the same.
  ShardWriter(const OutputFolder& folder, Shard shard, const std::vector<FrameFile>& files,
              const Finder& finder, const Json& job);

  void add(const FrameResult& result, const Json& extra);
  /// Completes the file, and notes it in the `record` for run.json.
  void commit(Json& record);

 private:
  OutputFile file_;
  Json record_;
  std::uint64_t checksum_ = 0;
};

/// All shards of one run.
class Shards {
 public:
  /// `folders` are shards, or hold them, in any order. An Error names a shard that is missing,
  /// doubled, unfinished or of another run.
  explicit Shards(const std::vector<fs::path>& folders);

  std::string command() const { return runs_.front().at("command"); }
  const Json& job() const { return runs_.front().at("shard").at("job"); }
  /// Describes the shards' finder, and finds nothing itself.
  Finder finder() const;
  /// Throws unless the shards were made from these files and cameras.
  void require_files(const std::vector<FrameFile>& files) const;
  /// Throws if `out` is one of the shards.
  void require_apart(const fs::path& out) const;

  /// Turns a frame's stored extra back into what `look` gave. The path is its shard's folder.
  using Unpack = std::function<std::any(const FrameResult&, const Json&, const fs::path&)>;
  /// As `process_frames`.
  FramesSummary play(const Unpack& unpack, const std::function<void(FrameResult&)>& collect,
                     Progress& progress) const;

 private:
  std::vector<fs::path> folders_;  ///< By their numbers.
  std::vector<Json> runs_;         ///< Each one's run.json.
};

}  // namespace lyco
