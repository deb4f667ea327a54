#pragma once

#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "lyco/core/frame.h"
#include "lyco/io/files.h"

// Videos and RealSense recordings. Their libraries triple a program's start-up time, so the code
// that calls them lies in modules/ and is loaded on first use.
// Errors give the cause alone; the caller names the file.

namespace lyco {

class Footage {
 public:
  Footage() = default;
  Footage(const Footage&) = delete;
  Footage& operator=(const Footage&) = delete;
  virtual ~Footage() = default;

  /// Every frame in turn, and then nothing. An Error means that the rest is lost. A frame has its
  /// `time_s`, and can be read while the footage lives. A recording's has its camera too: the size,
  /// the intrinsics, the depth unit, and the serial number as its name.
  virtual std::optional<PendingFrame> next() = 0;
  /// What the file's header leads one to expect; at least 1.
  virtual std::size_t expected_frames() const = 0;
};

bool is_video_name(const fs::path& path);
bool is_recording_name(const fs::path& path);
inline bool is_footage_name(const fs::path& path) {
  return is_video_name(path) || is_recording_name(path);
}

/// Opens a recording if its name says that it is one, and else a video.
std::unique_ptr<Footage> open_footage(const fs::path& path);

/// Writes an .mp4 file, which is complete once this is destroyed.
class VideoWriter {
 public:
  VideoWriter() = default;
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  virtual ~VideoWriter() = default;

  /// `image` is RGB, of the video's size.
  virtual void add(const cv::Mat& image) = 0;
};

std::unique_ptr<VideoWriter> create_video(const fs::path& path, cv::Size size, double frames_per_s);

}  // namespace lyco
