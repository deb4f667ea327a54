#pragma once

#include <string>
#include <vector>

#include "lyco/core/progress.h"
#include "lyco/detect/finder.h"
#include "lyco/detect/summary.h"

namespace lyco {

enum class Overlays : std::uint8_t { kNone, kSample, kAll };

struct DetectOptions {
  std::vector<fs::path> inputs;  ///< Images, folders of them, videos and recordings.
  fs::path out;
  FinderOptions finder;
  fs::path depth;      ///< A folder of depth images; empty for none.
  fs::path rig;        ///< A rig.toml; empty for none.
  std::string camera;  ///< The rig's camera for the files whose names do not say.
  Overlays overlays = Overlays::kSample;
  std::optional<Shard> shard;
};

/// Finds the fruit in every image, on all cores, and writes the tables, masks and report into
/// `options.out`. An image that cannot be read is marked as failed, and the rest are done.
/// After a kill, the same call resumes.
Totals detect(const DetectOptions& options, Progress& progress);

class Shards;

/// Writes what `detect` would have written in one run.
Totals merge_detections(const Shards& shards, const fs::path& out, Progress& progress);

}  // namespace lyco
