#include "lyco/train/checkpoint.h"

#include "lyco/core/error.h"
#include "lyco/train/history_json.h"

namespace lyco {
namespace {

constexpr const char* kVersionKey = "lyco_checkpoint_version";

}  // namespace

bool is_checkpoint(const Safetensors& contents) { return contents.metadata.contains(kVersionKey); }

void save_checkpoint(const fs::path& path, Checkpoint checkpoint) {
  write_file(path, encode_safetensors(
                       {.tensors = std::move(checkpoint.tensors),
                        .metadata = {{kVersionKey, std::to_string(kCheckpointFormatVersion)},
                                     {"fingerprint", checkpoint.fingerprint},
                                     {"history", Json(checkpoint.history).dump()}}},
                       StoredAs::kF32));
}

Checkpoint load_checkpoint(const fs::path& path) {
  try {
    Safetensors stored = decode_safetensors(read_file(path));
    if (stored.metadata[kVersionKey] != std::to_string(kCheckpointFormatVersion)) {
      throw Error("is no checkpoint, or one from a newer lyco");
    }
    return {stored.metadata["fingerprint"], parse_metadata(stored.metadata["history"]),
            std::move(stored.tensors)};
  } catch (const std::exception& error) {
    throw Error("{}: {}; add --overwrite to start afresh", path.string(), error.what());
  }
}

}  // namespace lyco
