#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "lyco/io/video/footage.h"
#include "lyco/sources/inputs.h"
#include "lyco/sources/shard.h"

namespace lyco {

/// Hands out the frames of images, videos and recordings in order.
class FrameSource {
 public:
  /// `files` must outlive this.
  FrameSource(const std::vector<InputFile>& files, Shard shard);

  std::optional<PendingFrame> next();

  /// The shard's frames. Exact for images; for footage, what its header says.
  std::size_t expected() const { return expected_; }

 private:
  std::optional<PendingFrame> next_of_footage();
  Frame describe_next() const;

  const std::vector<InputFile>* files_;
  std::size_t expected_ = 0;
  /// For each file and past the last, how many frames are expected before it.
  std::vector<std::size_t> starts_{0};
  std::size_t file_ = 0;
  std::size_t end_ = 0;
  std::shared_ptr<Footage> footage_;  ///< Of `file_`, once it is open.
  int taken_ = 0;                     ///< From it.
};

}  // namespace lyco
