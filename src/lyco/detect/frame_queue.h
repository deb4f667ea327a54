#pragma once

#include <memory>

#include "lyco/detect/frames.h"

namespace lyco {

/// A frame whose turn has come, and whose pixels any core may now get.
struct PendingFrame {
  FrameResult result;
  /// An Error fails the frame.
  std::function<Pixels()> develop;
};

/// Hands out the frames of images, videos and recordings in order.
class FrameQueue {
 public:
  /// `files` must outlive this.
  FrameQueue(const std::vector<FrameFile>& files, Shard shard);

  std::optional<PendingFrame> next();
  /// The shard's frames. Exact for images; for footage, what its header says.
  std::size_t expected() const { return expected_; }

 private:
  std::optional<PendingFrame> next_of_footage();
  FrameResult start_result() const;

  const std::vector<FrameFile>& files_;
  std::size_t expected_ = 0;
  /// For each file and past the last, how many frames are expected before it.
  std::vector<std::size_t> starts_{0};
  std::size_t file_ = 0;
  std::size_t end_ = 0;
  std::shared_ptr<Footage> footage_;  ///< Of `file_`, once it is open.
  std::size_t shots_ = 0;             ///< Taken from it.
};

}  // namespace lyco
