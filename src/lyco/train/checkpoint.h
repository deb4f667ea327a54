#pragma once

#include <string>

#include "lyco/io/files.h"
#include "lyco/io/safetensors.h"
#include "lyco/train/history.h"

namespace lyco {

inline constexpr int kCheckpointFormatVersion = 1;

struct Checkpoint {
  std::string fingerprint;  ///< Of the labels, images, starting model and settings.
  History history;
  Tensors tensors;
};

bool is_checkpoint(const Safetensors& contents);

void save_checkpoint(const fs::path& path, Checkpoint checkpoint);
Checkpoint load_checkpoint(const fs::path& path);

}  // namespace lyco
