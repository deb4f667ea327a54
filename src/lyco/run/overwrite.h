#pragma once

#include <optional>
#include <vector>

#include "lyco/io/json.h"
#include "lyco/sources/inputs.h"
#include "lyco/sources/shard.h"

namespace lyco {

/// The key of run.json that holds `sample_inputs`.
inline constexpr const char* kInputSampleKey = "input_sample";

/// Checksums of a few of the files, by which a later run knows them again, even if some files were
/// added, removed or mended meanwhile.
Json sample_inputs(const std::vector<InputFile>& files);

/// A run that is about to write its results.
struct NewRun {
  std::vector<fs::path> inputs;
  Json sample;
  std::optional<Shard> shard;
};

/// Refuses to replace finished results in `out` that `run` would not make anew: those of other
/// files, with edits from a review, of another shard, or of a whole run where `run` is a shard.
void require_replaceable(const fs::path& out, const NewRun& run);

}  // namespace lyco
